#pragma once

#include <cstddef>
#include <cstdint>

#include "core/base/array.h"
#include "core/base/budget.h"
#include "core/base/integer.h"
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
    const Position packed_points = points.sign() == 0 ? Position() : Pack(points);
    words_.MakeRoom(target.size() + packed_points.size());
    words_.Append(target);
    words_.Append(packed_points);
    entries_.push_back(
        {start, static_cast<uint32_t>(target.size()), points.sign() != 0, goes_again});
  }

  void Truncate(size_t size) {
    if (size < entries_.size()) words_.Truncate(entries_[size].start);
    entries_.Truncate(size);
  }

  size_t size() const { return entries_.size(); }
  bool empty() const { return entries_.empty(); }
  size_t bytes() const { return entries_.size() * sizeof(Entry) + words_.size() * 8; }

  // Valid until the next addition.
  PositionView target(size_t i) const { return {&words_[entries_[i].start], entries_[i].size}; }
  std::span<uint64_t> mutable_target(size_t i) {
    return {&words_[entries_[i].start], entries_[i].size};
  }
  bool goes_again(size_t i) const { return entries_[i].goes_again; }
  Integer points(size_t i) const {
    if (!entries_[i].has_points) return 0;
    Words rest(&words_[entries_[i].start + entries_[i].size], words_.end());
    return TakeInteger(rest);
  }

 private:
  struct Entry {
    size_t start;  // In words_, of the target, which any points follow.
    uint32_t size;
    bool has_points;
    bool goes_again;
  };

  static Position Pack(const Integer& points) {
    Position words;
    AppendInteger(points, words);
    return words;
  }

  Array<Entry> entries_;
  Array<uint64_t> words_;
};

}  // namespace zermelo
