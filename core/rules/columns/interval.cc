#include "core/rules/columns/interval.h"

#include <algorithm>
#include <bit>

namespace zermelo::rules {
namespace {

// For an operation that is monotonic in each operand, whatever the other is.
std::optional<Interval> BoundsFromCorners(ColumnOp op, Interval a, Interval b) {
  Interval bounds = {INT64_MAX, INT64_MIN};
  for (const int64_t x : {a.least, a.most}) {
    for (const int64_t y : {b.least, b.most}) {
      const std::optional<int64_t> corner = CalculateLane(op, x, y);
      if (!corner) return std::nullopt;
      bounds = {std::min(bounds.least, *corner), std::max(bounds.most, *corner)};
    }
  }
  return bounds;
}

Interval BoundsOfBits(ColumnOp op, Interval a, Interval b) {
  if (op == ColumnOp::kAnd && (a.least >= 0 || b.least >= 0)) {
    return {0, std::min(a.least >= 0 ? a.most : INT64_MAX, b.least >= 0 ? b.most : INT64_MAX)};
  }
  const auto size = static_cast<uint64_t>(std::max({a.most, b.most, ~a.least, ~b.least}));
  const auto ones = static_cast<int64_t>((uint64_t{1} << std::bit_width(size)) - 1);
  return {a.least >= 0 && b.least >= 0 ? 0 : ~ones, ones};
}

}  // namespace

std::optional<Interval> BoundsIfSimple(ColumnOp op, Interval a, Interval b) {
  if (a.is_point() && b.is_point()) {
    const std::optional<int64_t> value = CalculateLane(op, a.least, b.least);
    return value ? std::optional(Interval{*value, *value}) : std::nullopt;
  }
  switch (op) {
    case ColumnOp::kLess:
      return Interval{a.most < b.least ? 1 : 0, a.least < b.most ? 1 : 0};
    case ColumnOp::kEqual:
      return Interval{0, a.most < b.least || b.most < a.least ? 0 : 1};
    case ColumnOp::kAdd:
    case ColumnOp::kSubtract:
    case ColumnOp::kMultiply:
      return BoundsFromCorners(op, a, b);
    case ColumnOp::kDivide:
    case ColumnOp::kModulo:
      if (!b.is_point() || b.least <= 0 || !a.Fits(31) || !b.Fits(31)) return std::nullopt;
      return op == ColumnOp::kDivide ? BoundsFromCorners(op, a, b) : Interval{0, b.least - 1};
    case ColumnOp::kAnd:
    case ColumnOp::kOr:
    case ColumnOp::kXor:
      return BoundsOfBits(op, a, b);
    case ColumnOp::kShiftRight:
      return b.is_point() ? BoundsFromCorners(op, a, b) : std::nullopt;
    default:
      return std::nullopt;
  }
}

}  // namespace zermelo::rules
