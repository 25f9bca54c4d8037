#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "core/base/word_index.h"

namespace zermelo {

// Looks for a repeat at the end of a sequence of values.
class PeriodFinder {
 public:
  // Past either of these, or out of memory, it lets go of the values, and finds nothing.
  static constexpr size_t kMostValues = 1'000'000;
  static constexpr size_t kMostDistinctBytes = size_t{16} << 20;

  struct Period {
    size_t length = 0;
    size_t start = 0;  // The index from which the values repeat.

    bool operator==(const Period&) const = default;
  };

  // It takes at most a quarter of the memory that `whole` has left, which must outlive it.
  explicit PeriodFinder(Budget& whole);

  void Add(const std::string& value);
  bool overflowed() const { return overflowed_; }

  // The repeat with the least length + start, among those that fill at least half of the values and
  // run at least three times. Linear in the values.
  std::optional<Period> Find();

 private:
  struct Values {
    explicit Values(Budget& budget) : distinct(0, budget), ids(budget) {}

    WordIndex distinct;
    Array<WordIndex::Id> ids;
  };

  void Overflow();

  Budget budget_;
  std::optional<Values> values_;  // From the first, until it overflows.
  size_t distinct_bytes_ = 0;
  bool overflowed_ = false;
};

}  // namespace zermelo
