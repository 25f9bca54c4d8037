// The class Fraction and its methods.

#include <gmpxx.h>

#include <array>
#include <cmath>

#include "core/rules/runtime/library/library.h"
#include "core/rules/runtime/numbers/fractions.h"
#include "core/rules/runtime/numbers/numbers.h"
#include "core/rules/runtime/objects.h"
#include "core/rules/syntax/source.h"

namespace zermelo::rules {
namespace {

Word BuiltinFraction(Runtime& runtime, Builtin::Arguments in) {
  const Word first = in[0] == kUnset ? Small(0) : Plain(runtime, in[0]);
  if (in[1] != kUnset && in[1] != kNone) {
    const Word second = Plain(runtime, in[1]);
    for (const Word part : {first, second}) {
      if (!IsRational(part))
        FailType(runtime, "each of Fraction's two arguments", "an int or a Fraction", part);
    }
    return OperateOnRationals(runtime, Operator::kTrueDivide, first, second);
  }
  if (IsRational(first)) return AsFraction(runtime, first);
  if (IsText(first)) return ParseFraction(runtime, first);
  if (!IsFloat(first))
    FailType(runtime, "the argument of Fraction", "a real number or a string", first);
  if (std::isnan(FloatValue(first)))
    throw Fault::Raised("ValueError", "no Fraction stands for nan");
  if (std::isinf(FloatValue(first))) throw Fault("no Fraction stands for infinity");
  return NewFraction(runtime, mpq_class(FloatValue(first)));
}

Word FractionLimitDenominator(Runtime& runtime, Builtin::Arguments in) {
  return LimitDenominator(
      runtime, in[0],
      in[1] == kUnset ? Small(1'000'000) : ExpectInt(runtime, in[1], "max_denominator"));
}

Word FractionAsIntegerRatio(Runtime& runtime, Builtin::Arguments in) {
  return NewTuple(runtime, {Numerator(in[0]), Denominator(in[0])});
}

constexpr auto kFractionFunctions = std::to_array<Builtin>({
    {"Fraction", "numerator?, denominator?", BuiltinFraction},
    {"Fraction.limit_denominator", "self, max_denominator?", FractionLimitDenominator},
    {"Fraction.as_integer_ratio", "self", FractionAsIntegerRatio},
});

}  // namespace

std::span<const Builtin> FractionFunctions() { return kFractionFunctions; }

}  // namespace zermelo::rules
