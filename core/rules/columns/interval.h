#pragma once

#include <cstdint>
#include <optional>

#include "core/rules/columns/column_program.h"

namespace zermelo::rules {

// Bounds on the lanes of a column. By default it says nothing.
struct Interval {
  bool is_point() const { return least == most; }
  bool Has(int64_t number) const { return least <= number && number <= most; }
  // Whether it lies in -2^bits..2^bits-1.
  bool Fits(int bits) const { return least >= -(int64_t{1} << bits) && most < int64_t{1} << bits; }

  int64_t least = INT64_MIN;
  int64_t most = INT64_MAX;
};

// Bounds on an operation from kLess on, if it cannot fail and can be done on several lanes at once:
// a comparison, a bitwise operation, arithmetic that cannot overflow, a shift to the right by one
// count, or a division of 32-bit ints by one positive divisor.
std::optional<Interval> BoundsIfSimple(ColumnOp op, Interval a, Interval b);

}  // namespace zermelo::rules
