// The steps of each operation decide how it rounds, and the signs of its zeros, which are printed.
// So they are those that Python takes, and not those of std::complex.

#include "core/rules/runtime/numbers/complex_numbers.h"

#include <cmath>
#include <cstdint>

#include "core/rules/runtime/numbers/numbers.h"
#include "core/rules/runtime/objects.h"
#include "core/rules/runtime/text/float_text.h"
#include "core/rules/syntax/source.h"

namespace zermelo::rules {
namespace {

struct ComplexParts {
  double x, y;
};

ComplexParts PartsOfComplex(Word value) {
  return {ToDouble(RealPart(value)), ToDouble(ImaginaryPart(value))};
}

ComplexParts ComplexProduct(ComplexParts a, ComplexParts b) {
  return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x};
}

// Smith's method, which scales by the larger part of the divisor.
ComplexParts ComplexQuotient(ComplexParts a, ComplexParts b) {
  if (b.x == 0 && b.y == 0) FailZeroDivisor();
  if (std::abs(b.x) >= std::abs(b.y)) {
    const double slope = b.y / b.x;
    const double scale = b.x + b.y * slope;
    return {(a.x + a.y * slope) / scale, (a.y - a.x * slope) / scale};
  }
  const double slope = b.x / b.y;
  const double scale = b.x * slope + b.y;
  return {(a.x * slope + a.y) / scale, (a.y * slope - a.x) / scale};
}

// A small whole exponent goes by repeated squaring, and any other by the polar form.
ComplexParts ComplexPower(ComplexParts base, ComplexParts exponent) {
  constexpr double kMostBySquaring = 100;
  const double size = std::abs(exponent.x);
  if (exponent.y == 0 && size == std::floor(size) && size <= kMostBySquaring) {
    ComplexParts power = {1, 0};
    for (auto bits = static_cast<uint32_t>(size); bits != 0; bits /= 2) {
      if (bits % 2 == 1) power = ComplexProduct(power, base);
      base = ComplexProduct(base, base);
    }
    return exponent.x < 0 ? ComplexQuotient({1, 0}, power) : power;
  }
  const double radius = std::hypot(base.x, base.y);
  if (radius == 0) {
    if (exponent.x < 0 || exponent.y != 0) FailZeroDivisor();
    return {0, 0};
  }
  const double angle = std::atan2(base.y, base.x);
  double length = std::pow(radius, exponent.x);
  double turn = angle * exponent.x;
  if (exponent.y != 0) {
    length /= std::exp(angle * exponent.y);
    turn += exponent.y * std::log(radius);
  }
  return {length * std::cos(turn), length * std::sin(turn)};
}

// `plus` stands before it unless it is negative.
std::string ComplexPartText(double part, const char* plus) {
  std::string digits = FloatDigits(part);
  if (digits.ends_with(".0")) digits.resize(digits.size() - 2);
  return (std::signbit(part) && !std::isnan(part) ? "-" : plus) + digits;
}

}  // namespace

Word NewComplex(Runtime& runtime, double real, double imaginary) {
  const auto kept = [&](double part) {
    const bool is_int =
        std::abs(part) < 0x1p53 && part == std::trunc(part) && (part != 0 || !std::signbit(part));
    return is_int ? Small(static_cast<int64_t>(part)) : NewFloat(runtime, part);
  };
  return NewRecord(runtime, Class::kComplex, {kept(real), kept(imaginary)});
}

Word OperateOnComplex(Runtime& runtime, Operator operation, Word a, Word b) {
  const ComplexParts left = PartsOfComplex(a);
  const ComplexParts right = PartsOfComplex(b);
  ComplexParts result{};
  switch (operation) {
    case Operator::kAdd:
      return NewComplex(runtime, left.x + right.x, left.y + right.y);
    case Operator::kSubtract:
      return NewComplex(runtime, left.x - right.x, left.y - right.y);
    case Operator::kMultiply:
      result = ComplexProduct(left, right);
      break;
    case Operator::kTrueDivide:
      result = ComplexQuotient(left, right);
      break;
    case Operator::kPower:
      result = ComplexPower(left, right);
      if (std::isinf(result.x) || std::isinf(result.y)) {
        throw Fault("this power is too large for a complex");
      }
      break;
    default:
      return kUnset;
  }
  return NewComplex(runtime, result.x, result.y);
}

std::string ComplexText(Word value) {
  const auto [x, y] = PartsOfComplex(value);
  if (x == 0 && !std::signbit(x)) return ComplexPartText(y, "") + "j";
  return "(" + ComplexPartText(x, "") + ComplexPartText(y, "+") + "j)";
}

}  // namespace zermelo::rules
