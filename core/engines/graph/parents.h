#pragma once

#include <cstddef>
#include <numeric>
#include <span>

#include "core/base/array.h"
#include "core/base/word_index.h"

namespace zermelo {

// For each numbered position, those whose moves lead to it. It is built in two passes over the
// moves: Count for each, then EndCounting, and then Add for each.
class Parents {
 public:
  using Id = WordIndex::Id;

  Parents(size_t positions, Budget& budget) : starts_(budget, positions + 1), ids_(budget) {}

  void Count(Id child) { ++starts_[child]; }
  void EndCounting() {
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    ids_.Resize(starts_.back());
  }
  void Add(Id parent, Id child) { ids_[--starts_[child]] = parent; }

  std::span<const Id> Of(Id child) const {
    return {ids_.begin() + starts_[child], ids_.begin() + starts_[child + 1]};
  }

 private:
  Array<size_t> starts_;
  Array<Id> ids_;
};

}  // namespace zermelo
