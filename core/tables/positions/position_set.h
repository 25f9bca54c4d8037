#pragma once

#include <cstddef>
#include <cstdint>

#include "absl/functional/function_ref.h"
#include "core/base/array.h"
#include "core/kernels/expand.h"
#include "core/tables/positions/key_layout.h"
#include "core/tables/positions/value_code.h"

namespace zermelo {

// Some positions, each with the code of its value and its depth: the fewest plies in which it can
// be reached.
class PositionBatch {
 public:
  explicit PositionBatch(Budget& budget)
      : words_(budget), starts_(budget, 1), codes_(budget), depths_(budget), big_scores_(budget) {}

  // A big score is found in `big_scores`, which are another batch's.
  void Add(PositionView position, int64_t code, uint32_t depth, Words big_scores = {}) {
    if (code >= kFirstBigScore) [[unlikely]] {
      code = CodeOfScore(ScoreOfCode(code, big_scores), big_scores_);
    }
    words_.MakeRoom(position.size());
    CopyFewWords(position.data(), position.size(), words_.end());
    words_.SetSize(words_.size() + position.size());
    starts_.push_back(words_.size());
    codes_.push_back(code);
    depths_.push_back(depth);
  }
  void AddScored(PositionView position, const Integer& score, uint32_t depth) {
    Add(position, 0, depth);
    codes_.back() = CodeOfScore(score, big_scores_);
  }
  void Clear() {
    words_.Truncate(0);
    starts_.Truncate(1);
    codes_.Truncate(0);
    depths_.Truncate(0);
    big_scores_.Truncate(0);
  }

  size_t size() const { return codes_.size(); }
  size_t word_count() const { return words_.size() + big_scores_.size(); }
  PositionView position(size_t i) const {
    return {&words_[starts_[i]], starts_[i + 1] - starts_[i]};
  }
  PackedList positions() const { return {words_.begin(), starts_.begin(), 0, size()}; }
  int64_t code(size_t i) const { return codes_[i]; }
  uint32_t depth(size_t i) const { return depths_[i]; }
  Words big_scores() const { return big_scores_; }
  // Positive if the player to move wins, or gains on the other.
  int64_t sign(size_t i) const {
    return code(i) < kFirstBigScore ? SignOfCode(code(i))
                                    : ScoreOfCode(code(i), big_scores_).sign();
  }

 private:
  Array<uint64_t> words_;
  Array<size_t> starts_;
  Array<int64_t> codes_;
  Array<uint32_t> depths_;
  Array<uint64_t> big_scores_;
};

// What a pass over a PositionSet needs. It may be given more.
struct ScanOptions {
  bool Wants(uint32_t depth) const { return depth >= first_depth && depth < end_depth; }

  int threads = 1;
  uint32_t first_depth = 0;
  uint32_t end_depth = UINT32_MAX;
};

class SortedPositions;

// Every position that can be reached from a root, as a census counts them. If they were not solved,
// their codes are 0.
class PositionSet {
 public:
  using Visit = absl::FunctionRef<void(int worker, const PositionBatch&)>;

  virtual ~PositionSet() = default;

  // Gives each position once, in no set order, from several threads at once. It reports its
  // fraction to the progress.
  virtual void Scan(const ScanOptions& options, Visit visit) = 0;

  // They all fit it.
  virtual KeyLayout layout() const = 0;
  // No position is as deep.
  virtual uint32_t end_depth() const = 0;
  // Whether a scan gives just the depths that are wanted, and takes time only for those.
  virtual bool is_by_depth() const { return false; }
  // Whether it is of a scored game in which a position can repeat.
  virtual bool has_scored_cycles() const { return false; }
  // Itself, if it is such.
  virtual const SortedPositions* sorted() const { return nullptr; }
};

}  // namespace zermelo
