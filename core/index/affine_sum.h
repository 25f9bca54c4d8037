// Finds a coordinate that follows from the others, as a running total does from the set of the
// numbers taken. It then needs no axis.

#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "core/index/box.h"

namespace zermelo {

// A constant plus multiples of coordinates, and of counts of their bits. It wraps round at 2^64.
struct AffineSum {
  // It has no padding, so that its bytes can be compared.
  struct Term {
    uint64_t axis;
    uint64_t bits;  // Those to count, or 0 for the coordinate itself.
    int64_t weight;
  };

  // One with whole weights that gives the coordinate `wanted` of every point from its others.
  // `mask_bits` has a count for each axis, which is 0 unless its bits may have weights of their
  // own.
  static std::optional<AffineSum> Fit(std::span<const Point> points, size_t wanted,
                                      std::span<const size_t> mask_bits);

  int64_t At(const Point& point) const;

  int64_t constant = 0;
  std::vector<Term> terms;
};

}  // namespace zermelo
