#include "core/rules/columns/column_program.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/base/primes.h"
#include "core/rules/runtime/hot/ints.h"

namespace zermelo::rules {

std::optional<int64_t> CalculateLane(ColumnOp op, int64_t a, int64_t b) {
  int64_t result = 0;
  const auto given = [&](bool is_done) { return is_done ? std::optional(result) : std::nullopt; };
  switch (op) {
    case ColumnOp::kLess:
      return a < b;
    case ColumnOp::kEqual:
      return a == b;
    case ColumnOp::kAdd:
      return given(!__builtin_add_overflow(a, b, &result));
    case ColumnOp::kSubtract:
      return given(!__builtin_sub_overflow(a, b, &result));
    case ColumnOp::kMultiply:
      return given(!__builtin_mul_overflow(a, b, &result));
    case ColumnOp::kDivide:
      return given(machine::Divide(a, b, result));
    case ColumnOp::kModulo:
      if (!machine::Divide(a, b, result)) return std::nullopt;
      return static_cast<int64_t>(a - static_cast<uint64_t>(result) * b);
    case ColumnOp::kAnd:
      return a & b;
    case ColumnOp::kOr:
      return a | b;
    case ColumnOp::kXor:
      return a ^ b;
    case ColumnOp::kShiftLeft:
      return given(machine::ShiftLeft(a, b, result));
    case ColumnOp::kShiftRight:
      if (b < 0) return std::nullopt;
      return a >> std::min<int64_t>(b, 63);
    case ColumnOp::kPower:
      return given(machine::Power(a, b, result));
    case ColumnOp::kGcd:
      if (a == INT64_MIN || b == INT64_MIN) return std::nullopt;
      return std::gcd(a, b);
    case ColumnOp::kIsqrt:
      // A double's root is rounded correctly, so below 2^52 it cannot reach the next whole number.
      if (a < 0 || a >= int64_t{1} << 52) return std::nullopt;
      return static_cast<int64_t>(std::sqrt(static_cast<double>(a)));
    case ColumnOp::kBitLength:
      return BitLength(a);
    case ColumnOp::kBitCount:
      return BitCount(a);
    case ColumnOp::kIsPrime:
      return a > 0 && zermelo::IsPrime(a);
    default:
      return std::nullopt;
  }
}

ColumnProgram::ColumnProgram() {
  Constant(0);
  Constant(1);
}

Column ColumnProgram::Apply(ColumnOp op, Column a, Column b, Column guard) {
  const std::optional<int64_t> left = ConstantIn(a);
  const std::optional<int64_t> right = ConstantIn(b);
  if (left && right) {
    if (const auto folded = CalculateLane(op, *left, *right)) return Constant(*folded);
  }
  // The machine multiplies several lanes at a time.
  if (op == ColumnOp::kPower && right >= 2 && right <= 4) {
    return Apply(ColumnOp::kMultiply, a,
                 *right == 2 ? a : Apply(op, a, Constant(*right - 1), guard), guard);
  }
  if (op == ColumnOp::kShiftLeft && right >= 0 && right < 63) {
    return Apply(ColumnOp::kMultiply, a, Constant(int64_t{1} << *right), guard);
  }
  return Add({op, a, b, guard});
}

void ColumnProgram::Refuse(Column guard) {
  if (guard != kZero) Add({.op = ColumnOp::kRefuse, .guard = guard});
}

Column ColumnProgram::Select(Column condition, Column if_true, Column if_false) {
  if (const auto known = ConstantIn(condition)) return *known != 0 ? if_true : if_false;
  if (if_true == if_false) return if_true;
  if (if_true == kOne && if_false == kZero && IsZeroOrOne(condition)) return condition;
  return Add({ColumnOp::kSelect, if_true, if_false, condition});
}

std::optional<int64_t> ColumnProgram::ConstantIn(Column column) const {
  const Step& step = steps_[column];
  return step.op == ColumnOp::kConstant ? std::optional(step.number) : std::nullopt;
}

Column ColumnProgram::Add(const Step& step) {
  const auto [entry, is_new] = known_.emplace(step, steps_.size());
  if (is_new) steps_.push_back(step);
  return entry->second;
}

bool ColumnProgram::IsZeroOrOne(Column column) const {
  const Step& step = steps_[column];
  return step.op == ColumnOp::kLess || step.op == ColumnOp::kEqual ||
         (step.op == ColumnOp::kSelect && std::max(step.a, step.b) <= kOne);
}

}  // namespace zermelo::rules
