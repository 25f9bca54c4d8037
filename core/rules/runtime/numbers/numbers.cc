#include "core/rules/runtime/numbers/numbers.h"

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "core/rules/runtime/classes/attribute_names.h"
#include "core/rules/runtime/numbers/integers.h"
#include "core/rules/runtime/numbers/number_conversion.h"

namespace zermelo::rules {
namespace {

constexpr int kDoubleDigits = 53;
constexpr int kLeastDoubleExponent = -1074;  // Of the lowest bit that a double can have.

bool IsExactAsDouble(Word number) {
  return IsImmediate(number) && std::abs(SmallValue(number)) <= int64_t{1} << kDoubleDigits;
}

// The double nearest to `bits` times 2 to the `exponent`. The lowest of `bits` is set if anything
// lies below it, and at least two of them are too fine for the result.
double NearestDouble(uint64_t bits, int exponent, bool negative) {
  const int width = static_cast<int>(std::bit_width(bits));
  const int dropped = std::max({width - kDoubleDigits, kLeastDoubleExponent - exponent, 2});
  const uint64_t half = uint64_t{1} << (dropped - 1);
  const uint64_t rest = bits & (2 * half - 1);
  uint64_t kept = bits >> dropped;
  if (rest > half || (rest == half && kept % 2 == 1)) ++kept;
  const double size = std::ldexp(static_cast<double>(kept), exponent + dropped);
  if (std::isinf(size)) throw Fault("this number is too large for a float");
  return negative ? -size : size;
}

// `a / b`, rounded once: they are scaled so that their whole quotient has 62 or 63 bits.
double QuotientOfInts(Word a, Word b) {
  if (b == 0) FailZeroDivisor();
  if (IsExactAsDouble(a) && IsExactAsDouble(b)) {
    return static_cast<double>(SmallValue(a)) / static_cast<double>(SmallValue(b));
  }
  const int exponent =
      std::max(static_cast<int>(BitLength(a) - BitLength(b)) - 62, kLeastDoubleExponent - 2);
  const mpz_class dividend = mpz_class(Mpz(a).get()) << std::max(-exponent, 0);
  const mpz_class divisor = mpz_class(Mpz(b).get()) << std::max(exponent, 0);
  mpz_class quotient;
  mpz_class rest;
  mpz_tdiv_qr(quotient.get_mpz_t(), rest.get_mpz_t(), dividend.get_mpz_t(), divisor.get_mpz_t());
  return NearestDouble(quotient.get_ui() | (rest == 0 ? 0 : 1), exponent,
                       IsNegative(a) != IsNegative(b));
}

// It has the sign of the divisor.
double RemainderOfFloats(double x, double y) {
  const double rest = std::fmod(x, y);
  if (rest == 0) return std::copysign(0.0, y);
  return (rest < 0) == (y < 0) ? rest : rest + y;
}

// It agrees with the remainder, which the floor of a rounded `x / y` may not.
double FloorQuotientOfFloats(double x, double y) {
  const double rest = std::fmod(x, y);
  const double nearly = (x - rest) / y - (rest != 0 && (rest < 0) != (y < 0) ? 1 : 0);
  if (nearly == 0) return std::copysign(0.0, x / y);
  const double below = std::floor(nearly);
  return nearly - below > 0.5 ? below + 1 : below;
}

double PowerOfFloats(double x, double y) {
  const double power = std::pow(x, y);
  if (std::isfinite(power) || !std::isfinite(x) || !std::isfinite(y)) return power;
  if (x == 0) FailZeroDivisor();
  throw Fault(std::isnan(power) ? "a negative number to a fractional power is not a real number"
                                : "this power is too large for a float");
}

double OperateOnDoubles(Operator operation, double x, double y) {
  if (operation == Operator::kAdd) return x + y;
  if (operation == Operator::kSubtract) return x - y;
  if (operation == Operator::kMultiply) return x * y;
  if (operation == Operator::kPower) return PowerOfFloats(x, y);
  if (y == 0) FailZeroDivisor();
  if (operation == Operator::kTrueDivide) return x / y;
  return operation == Operator::kModulo ? RemainderOfFloats(x, y) : FloorQuotientOfFloats(x, y);
}

Word OperateOnTwoInts(Runtime& runtime, Operator operation, Word a, Word b) {
  switch (operation) {
    case Operator::kDivide:
      return Divide(runtime, a, b);
    case Operator::kModulo:
      return Modulo(runtime, a, b);
    case Operator::kShiftLeft:
      return ShiftLeft(runtime, a, b);
    case Operator::kShiftRight:
      return ShiftRight(runtime, a, b);
    case Operator::kPower:
      if (!IsNegative(b)) return Power(runtime, a, b);
      return NewFloat(runtime, PowerOfFloats(ToDouble(a), ToDouble(b)));
    case Operator::kTrueDivide:
      return NewFloat(runtime, QuotientOfInts(a, b));
    default:
      return Calculate(runtime, operation, a, b);
  }
}

}  // namespace

void FailZeroDivisor() {
  throw Fault::Raised("ZeroDivisionError", "division by zero; test the divisor first");
}

Word NewFloat(Runtime& runtime, double number) {
  const Object& object = runtime.heap.New(Object::Kind::kFloat, 1);
  object.items[0] = std::bit_cast<Word>(number);
  return WordOf(object);
}

double ToDouble(Word number) {
  if (IsImmediate(number)) return static_cast<double>(SmallValue(number));
  return IsFloat(number) ? FloatValue(number)
                         : QuotientOfInts(Numerator(number), Denominator(number));
}

Word OperateOnNumbers(Runtime& runtime, Operator operation, Word a, Word b) {
  if (IsInt(a) && IsInt(b)) return OperateOnTwoInts(runtime, operation, a, b);
  if (IsComplex(a) || IsComplex(b)) return OperateOnComplex(runtime, operation, a, b);
  if (!IsFloat(a) && !IsFloat(b)) return OperateOnRationals(runtime, operation, a, b);
  if (operation >= Operator::kAnd && operation <= Operator::kShiftRight) return kUnset;
  return NewFloat(runtime, OperateOnDoubles(operation, ToDouble(a), ToDouble(b)));
}

std::optional<int> CompareNumbers(Word a, Word b) {
  const auto compare = [](auto x, auto y) { return (x > y ? 1 : 0) - (x < y ? 1 : 0); };
  if (IsImmediate(a | b)) return compare(Signed(a), Signed(b));
  if (IsFraction(a)) return CompareFraction(a, b);
  if (IsFraction(b)) {
    const std::optional<int> reversed = CompareFraction(b, a);
    return reversed ? std::optional(compare(0, *reversed)) : std::nullopt;
  }
  if (!IsFloat(a) && !IsFloat(b)) return CompareBigInts(a, b);
  for (const Word number : {a, b}) {
    if (IsFloat(number) && std::isnan(FloatValue(number))) return std::nullopt;
  }
  if (!IsFloat(a) && !IsExactAsDouble(a)) return mpz_cmp_d(Mpz(a).get(), FloatValue(b));
  if (!IsFloat(b) && !IsExactAsDouble(b)) return compare(0, mpz_cmp_d(Mpz(b).get(), FloatValue(a)));
  return compare(ToDouble(a), ToDouble(b));
}

bool NumbersAreEqual(Word a, Word b) {
  return CompareNumbers(RealPart(a), RealPart(b)) == 0 &&
         CompareNumbers(ImaginaryPart(a), ImaginaryPart(b)) == 0;
}

Word WholeOrSelf(Runtime& runtime, Word value) {
  if (IsComplex(value) && ToDouble(ImaginaryPart(value)) != 0) return value;
  const Word real = RealPart(value);
  if (!IsFloat(real)) return Denominator(real) == Small(1) ? Numerator(real) : value;
  const double number = FloatValue(real);
  if (!std::isfinite(number) || number != std::trunc(number)) return value;
  return TruncateToInt(runtime, number);
}

Word PartOfNumber(Runtime& runtime, Word number, Word name) {
  if (IsRational(number) && NameIs(name, "numerator")) return Numerator(number);
  if (IsRational(number) && NameIs(name, "denominator")) return Denominator(number);
  const bool is_real = NameIs(name, "real");
  if (!is_real && !NameIs(name, "imag")) return kUnset;
  const Word part = is_real ? RealPart(number) : ImaginaryPart(number);
  return IsRational(number) ? part : NewFloat(runtime, ToDouble(part));
}

}  // namespace zermelo::rules
