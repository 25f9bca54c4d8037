// Expressions over columns of 64-bit ints, which have a lane for each of many cases.
//
// A program has no branches. Both arms of a choice are worked out, and a select takes from one or
// the other. So whatever may fail has a guard: a column that is not 0 in the lanes where it is
// really reached. A lane that fails, or is refused, has no meaningful values, and is left to the
// interpreter.

#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <vector>

namespace zermelo::rules {

// The index of the step that gives it.
using Column = uint32_t;

enum class ColumnOp : uint8_t {
  kConstant,
  kInput,
  kSelect,  // `a` where the guard holds, and elsewhere `b`.
  kRefuse,  // Fails wherever the guard holds.
  kLess,
  kEqual,
  kAdd,  // These eleven are in the order of Operator.
  kSubtract,
  kMultiply,
  kDivide,
  kModulo,
  kAnd,
  kOr,
  kXor,
  kShiftLeft,
  kShiftRight,
  kPower,
  kGcd,
  kIsqrt,  // From here on, `b` is not used.
  kBitLength,
  kBitCount,
  kIsPrime,
};

// One lane of an operation from kLess on, as Python has it. It may give nothing for any unusual
// operands, and does for an error or an overflow.
std::optional<int64_t> CalculateLane(ColumnOp op, int64_t a, int64_t b);

// A column, and what its numbers stand for.
struct Term {
  enum class Type : uint8_t {
    kInt,
    kBool,
    kIntOrBool,  // Lanes may differ, so it cannot be written out.
    kWinner,     // 1 for FIRST, -1 for SECOND and 0 for DRAW.
  };

  Type type = Type::kInt;
  Column column = 0;

  bool operator==(const Term&) const = default;
};

// Folds constants as it is built, and never has the same step twice.
class ColumnProgram {
 public:
  struct Step {
    ColumnOp op = ColumnOp::kConstant;
    Column a = 0;
    Column b = 0;
    Column guard = 0;
    int64_t number = 0;  // A constant's value. It also tells inputs apart.

    auto operator<=>(const Step&) const = default;
  };

  static constexpr Column kZero = 0;
  static constexpr Column kOne = 1;

  ColumnProgram();

  Column Constant(int64_t number) { return Add({.number = number}); }
  Column NewInput() { return Add({.op = ColumnOp::kInput, .number = std::ssize(steps_)}); }
  // REQUIRES: `op` is kLess or later.
  Column Apply(ColumnOp op, Column a, Column b, Column guard);
  Column Less(Column a, Column b) { return Apply(ColumnOp::kLess, a, b, kOne); }
  Column Equal(Column a, Column b) { return Apply(ColumnOp::kEqual, a, b, kOne); }
  void Refuse(Column guard);

  // For these, whatever is not 0 is true.
  Column Select(Column condition, Column if_true, Column if_false);
  Column Both(Column a, Column b) { return b == kOne ? a : Select(a, b, kZero); }
  Column Either(Column a, Column b) { return Select(a, kOne, b); }
  Column Not(Column a) { return Select(a, kZero, kOne); }

  std::optional<int64_t> ConstantIn(Column column) const;
  std::span<const Step> steps() const { return steps_; }

 private:
  Column Add(const Step& step);
  bool IsZeroOrOne(Column column) const;

  std::vector<Step> steps_;
  std::map<Step, Column> known_;
};

}  // namespace zermelo::rules
