// The classes of numbers, their methods, and round and abs.

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <iterator>
#include <string>
#include <vector>

#include "core/rules/runtime/classes/classes.h"
#include "core/rules/runtime/hot/compare.h"
#include "core/rules/runtime/library/math_functions.h"
#include "core/rules/runtime/numbers/number_conversion.h"
#include "core/rules/runtime/numbers/numbers.h"
#include "core/rules/runtime/objects.h"
#include "core/rules/runtime/text/float_text.h"
#include "core/rules/runtime/text/strings.h"
#include "core/rules/syntax/source.h"

namespace zermelo::rules {
namespace {

Word BuiltinInt(Runtime& runtime, Builtin::Arguments in) {
  if (in[1] != kUnset) {
    if (in[0] == kUnset) throw Fault("int is given a base, but no string");
    const Word text = ExpectText(runtime, in[0], "the argument of int that has a base");
    return ParseInt(runtime, text, ExpectIndex(runtime, in[1], "the base of int"));
  }
  if (in[0] == kUnset) return 0;
  if (const Word text = Plain(runtime, in[0]); IsText(text))
    return ParseInt(runtime, text, Small(10));
  return NumberAsInt(runtime, in[0], "the argument of int, unless it is a string,");
}

Word BuiltinBool(Runtime& runtime, Builtin::Arguments in) {
  return Bool(in[0] != kUnset && IsTrue(runtime, in[0]));
}

Word BuiltinFloat(Runtime& runtime, Builtin::Arguments in) {
  if (in[0] == kUnset) return NewFloat(runtime, 0);
  if (const Word text = Plain(runtime, in[0]); IsText(text)) {
    return NewFloat(runtime, ParseFloat(ItemsOf(text)));
  }
  const Word number = ExpectNumber(runtime, in[0], "the argument of float, unless it is a string,");
  return IsFloat(number) ? number : NewFloat(runtime, ToDouble(number));
}

// The multiple of `unit` that is nearest to an int. A tie goes to the even multiple.
Word NearestMultiple(Runtime& runtime, Word number, Word unit) {
  const Word below = Divide(runtime, number, unit);
  const Word twice_rest = Multiply(runtime, Modulo(runtime, number, unit), Small(2));
  const bool goes_up = IntEqual(twice_rest, unit) ? BitAnd(runtime, below, Small(1)) != 0
                                                  : IntLess(unit, twice_rest);
  return Multiply(runtime, Add(runtime, below, Small(goes_up ? 1 : 0)), unit);
}

Word RoundIntToPlaces(Runtime& runtime, Word number, int64_t places) {
  if (places >= 0) return number;
  if (-places > BitLength(number) / 3 + 1) return 0;
  return NearestMultiple(runtime, number, Power(runtime, Small(10), Small(-places)));
}

// It rounds the exact value, and not one that has been scaled.
double RoundFloatToPlaces(Runtime& runtime, double number, int64_t places) {
  constexpr int64_t kMostPlaces = 330;  // Rounding at more, on either side, is trivial.
  if (!std::isfinite(number) || places > kMostPlaces) return number;
  double size = 0;
  if (places >= 0) {
    const std::string digits = FloatDigits(number, 'f', places);
    std::from_chars(digits.data(), digits.data() + digits.size(), size);
  } else if (places >= -kMostPlaces) {
    // Any fraction counts as a half, which is enough to break a tie.
    const Word twice = Add(runtime, TruncateToInt(runtime, std::floor(number)),
                           TruncateToInt(runtime, std::ceil(number)));
    const Word unit = Multiply(runtime, Power(runtime, Small(10), Small(-places)), Small(2));
    size = ToDouble(Divide(runtime, NearestMultiple(runtime, twice, unit), Small(2)));
  }
  return std::copysign(size, number);
}

Word BuiltinRound(Runtime& runtime, Builtin::Arguments in) {
  const Word value = in[0];
  const Word digits = in[1] == kUnset ? kNone : in[1];
  const Word own = digits == kNone ? CallSpecial(runtime, value, "__round__")
                                   : CallSpecial(runtime, value, "__round__", {digits});
  if (own != kUnset) return own;
  const Word number = Plain(runtime, value);
  if (!IsNumber(number)) FailType(runtime, "the argument of round", "a number", value);
  if (digits == kNone) {
    if (IsFraction(number)) return RoundFraction(runtime, number, std::nearbyint);
    return IsFloat(number) ? TruncateToInt(runtime, std::nearbyint(FloatValue(number))) : number;
  }
  const int64_t places = Saturate(ExpectIndex(runtime, digits, "ndigits"));
  if (IsFraction(number)) return RoundFractionToPlaces(runtime, number, places);
  if (!IsFloat(number)) return RoundIntToPlaces(runtime, number, places);
  return NewFloat(runtime, RoundFloatToPlaces(runtime, FloatValue(number), places));
}

Word BuiltinAbs(Runtime& runtime, Builtin::Arguments in) {
  const Word value = in[0];
  if (const Word own = CallSpecial(runtime, value, "__abs__"); own != kUnset) return own;
  const Word number = Plain(runtime, value);
  if (IsFloat(number)) return NewFloat(runtime, std::abs(FloatValue(number)));
  if (IsComplex(number)) {
    return NewFloat(runtime,
                    std::hypot(ToDouble(RealPart(number)), ToDouble(ImaginaryPart(number))));
  }
  if (!IsRational(number)) FailType(runtime, "the argument of abs", "a number", value);
  return IsNegative(Numerator(number))
             ? OperateOnNumbers(runtime, Operator::kSubtract, Small(0), number)
             : number;
}

Word IntBitLength(Runtime& runtime, Builtin::Arguments in) {
  return Small(BitLength(Plain(runtime, in[0])));
}

Word IntBitCount(Runtime& runtime, Builtin::Arguments in) {
  return Small(BitCount(Plain(runtime, in[0])));
}

Word FloatIsInteger(Runtime& /*runtime*/, Builtin::Arguments in) {
  const double number = FloatValue(in[0]);
  return Bool(std::isfinite(number) && number == std::trunc(number));
}

constexpr auto kNumberClassFunctions = std::to_array<Builtin>({
    {"int", "x?, base?", BuiltinInt, Kind::kInt},
    {"bool", "x?", BuiltinBool, Kind::kBool},
    {"float", "x?", BuiltinFloat},
    {"round", "number, ndigits?", BuiltinRound},
    {"_abs", "x", BuiltinAbs},
    {"int.bit_length", "self", IntBitLength, Kind::kInt},
    {"int.bit_count", "self", IntBitCount, Kind::kInt},
    {"float.is_integer", "self", FloatIsInteger, Kind::kBool},
});

}  // namespace

std::span<const Builtin> NumberFunctions() {
  static const std::vector<Builtin> kAll = [] {
    std::vector<Builtin> all(kNumberClassFunctions.begin(), kNumberClassFunctions.end());
    std::ranges::copy(MathFunctions(), std::back_inserter(all));
    return all;
  }();
  return kAll;
}

}  // namespace zermelo::rules
