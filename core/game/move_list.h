#pragma once

#include <cstddef>
#include <cstdint>

#include "core/base/array.h"
#include "core/base/budget.h"
#include "core/base/integer.h"
#include "core/game/move_tail.h"
#include "core/game/position.h"

namespace zermelo {

// Moves copied out of a Referee's visit. Once it has grown, refilling it allocates nothing.
class MoveList {
 public:
  explicit MoveList(Budget& budget) : entries_(budget), words_(budget) {}

  // `target` must lie outside this list.
  void Add(PositionView target, const Integer& points, bool goes_again) {
    entries_.MakeRoom(1);
    const size_t start = words_.size();
    if (points.sign() == 0) {
      words_.Append(target);
    } else {
      AppendWithPoints(target, points);
    }
    entries_.push_back(
        {start, static_cast<uint32_t>(target.size()), points.sign() != 0, goes_again});
  }

  // For generated code to add moves without a call. Nothing else may change the list between these
  // two.
  MoveTail OpenTail() {
    return {entries_.end(), entries_.begin() + entries_.capacity(), words_.begin(), words_.size(),
            words_.capacity()};
  }
  void CloseTail(const MoveTail& tail) {
    entries_.SetSize(tail.next_entry - entries_.begin());
    words_.SetSize(tail.next_word);
  }

  void Truncate(size_t size) {
    if (size < entries_.size()) words_.Truncate(entries_[size].start);
    entries_.Truncate(size);
  }

  size_t size() const { return entries_.size(); }
  bool empty() const { return entries_.empty(); }
  size_t bytes() const { return entries_.size() * sizeof(MoveEntry) + words_.size() * 8; }

  // Valid until the next addition.
  PositionView target(size_t i) const { return {&words_[entries_[i].start], entries_[i].size}; }
  void DropTurn(size_t i) { words_[entries_[i].start] &= ~uint64_t{1}; }
  bool goes_again(size_t i) const { return entries_[i].goes_again; }
  Integer points(size_t i) const {
    if (!entries_[i].has_points) return 0;
    Words rest(&words_[entries_[i].start + entries_[i].size], words_.end());
    return TakeInteger(rest);
  }

 private:
  void AppendWithPoints(PositionView target, const Integer& points);

  Array<MoveEntry> entries_;
  Array<uint64_t> words_;
};

}  // namespace zermelo
