// Loops over columns, a vector of lanes at a time. They run on to the end of a group of lanes, so
// they use arithmetic that may wrap. A column here has `lanes`, and a `mask` that is 0 if only its
// first group is stored.

#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "core/rules/columns/column_program.h"

namespace zermelo::rules::simd {

using Signed [[gnu::vector_size(32)]] = int64_t;
using Wrapping [[gnu::vector_size(32)]] = uint64_t;

inline constexpr size_t kWidth = 4;
inline constexpr size_t kGroup = 4 * kWidth;

#ifdef __x86_64__
template <typename Loop>
[[gnu::target("avx2"), gnu::flatten]] void RunWithAvx2(const Loop& loop) {
  loop();
}
#endif

// Compiles the loop for the best instructions too.
template <typename Loop>
void Run(const Loop& loop) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2")) {
    RunWithAvx2(loop);
    return;
  }
#endif
  loop();
}

// Vectors are passed by reference, since their ABI depends on the instructions.
template <typename Vector>
struct Loaded {
  explicit Loaded(const int64_t* lanes) { std::memcpy(&vector, lanes, sizeof(vector)); }

  Vector vector{};
};

// Calls `visit(first lane, a vector from each column)`.
template <typename Vector, typename Visitor, typename... Columns>
void ForEach(size_t lanes, Visitor visit, Columns... columns) {
  for (size_t group = 0; group < lanes; group += kGroup) {
#pragma GCC unroll 4
    for (size_t i = 0; i < kGroup; i += kWidth) {
      visit(group + i, Loaded<Vector>(columns.lanes + (group & columns.mask) + i).vector...);
    }
  }
}

// `calculate(result, a vector from each column)` gives the lanes of `out`.
template <typename Vector, typename Calculation, typename... Columns>
void Map(int64_t* out, size_t lanes, Calculation calculate, const Columns&... columns) {
  Run([&] {
    const auto store = [out, calculate](size_t lane, const auto&... operands) {
      Vector result{};
      calculate(result, operands...);
      std::memcpy(out + lane, &result, sizeof(result));
    };
    ForEach<Vector>(lanes, store, columns...);
  });
}

// Division by multiplication, for dividends and a positive divisor that fit in 32 signed bits:
// Granlund and Montgomery's method. A negative dividend is complemented, which rounds down.
class Divisor {
 public:
  explicit Divisor(uint64_t divisor)
      : shift_(31 + std::bit_width(divisor - 1)), factor_((uint64_t{1} << shift_) / divisor + 1) {}

  void Divide(Wrapping& quotient, const Wrapping& dividend) const {
    const Wrapping sign = -(dividend >> 63);
    quotient = (((dividend ^ sign) * factor_) >> shift_) ^ sign;
  }

 private:
  uint64_t shift_;
  uint64_t factor_;
};

// REQUIRES: BoundsIfSimple has allowed it.
template <typename Values>
void Apply(ColumnOp op, int64_t* out, size_t lanes, const Values& a, const Values& b) {
  const auto with_signs = [&](auto calculate) { Map<Signed>(out, lanes, calculate, a, b); };
  const auto wrapping = [&](auto calculate) { Map<Wrapping>(out, lanes, calculate, a, b); };
  switch (op) {
    case ColumnOp::kLess:
      with_signs([](auto& r, const auto& x, const auto& y) { r = (x < y) & 1; });
      break;
    case ColumnOp::kEqual:
      with_signs([](auto& r, const auto& x, const auto& y) { r = (x == y) & 1; });
      break;
    case ColumnOp::kAdd:
      wrapping([](auto& r, const auto& x, const auto& y) { r = x + y; });
      break;
    case ColumnOp::kSubtract:
      wrapping([](auto& r, const auto& x, const auto& y) { r = x - y; });
      break;
    case ColumnOp::kMultiply:
      wrapping([](auto& r, const auto& x, const auto& y) { r = x * y; });
      break;
    case ColumnOp::kDivide:
      wrapping([by = Divisor(b.at(0))](auto& r, const auto& x, const auto&) { by.Divide(r, x); });
      break;
    case ColumnOp::kModulo:
      wrapping([by = Divisor(b.at(0))](auto& r, const auto& x, const auto& y) {
        by.Divide(r, x);
        r = x - r * y;
      });
      break;
    case ColumnOp::kAnd:
      wrapping([](auto& r, const auto& x, const auto& y) { r = x & y; });
      break;
    case ColumnOp::kOr:
      wrapping([](auto& r, const auto& x, const auto& y) { r = x | y; });
      break;
    case ColumnOp::kXor:
      wrapping([](auto& r, const auto& x, const auto& y) { r = x ^ y; });
      break;
    default:
      with_signs([count = std::min<int64_t>(b.at(0), 63)](auto& r, const auto& x, const auto&) {
        r = x >> count;
      });
  }
}

}  // namespace zermelo::rules::simd
