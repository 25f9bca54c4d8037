// The class complex, and the method that other numbers share with it.

#include <array>

#include "core/rules/runtime/library/library.h"
#include "core/rules/runtime/numbers/complex_numbers.h"
#include "core/rules/runtime/numbers/number_conversion.h"
#include "core/rules/runtime/numbers/numbers.h"

namespace zermelo::rules {
namespace {

// It is real + imag * 1j, where either may itself be complex.
Word BuiltinComplex(Runtime& runtime, Builtin::Arguments in) {
  const auto real_part = [&](Word given) {
    if (given == kUnset) return 0.0;
    return ToDouble(ExpectNumber(runtime, RealPart(given), "an argument of complex"));
  };
  if (IsComplex(in[0]) && in[1] == kUnset) return in[0];
  double x = real_part(in[0]);
  double y = real_part(in[1]);
  if (IsComplex(in[1])) x -= ToDouble(ImaginaryPart(in[1]));
  // Python takes a Fraction for a complex here, which loses the sign of a zero.
  if (IsComplex(in[0]) || IsFraction(in[0])) y += ToDouble(ImaginaryPart(in[0]));
  return NewComplex(runtime, x, y);
}

Word NumberConjugate(Runtime& runtime, Builtin::Arguments in) {
  if (!IsComplex(in[0])) return in[0];
  return NewComplex(runtime, ToDouble(RealPart(in[0])), -ToDouble(ImaginaryPart(in[0])));
}

constexpr auto kComplexFunctions = std::to_array<Builtin>({
    {"complex", "real?, imag?", BuiltinComplex},
    {"complex.conjugate", "self", NumberConjugate},
    {"int.conjugate", "self", NumberConjugate},
    {"float.conjugate", "self", NumberConjugate},
    {"Fraction.conjugate", "self", NumberConjugate},
});

}  // namespace

std::span<const Builtin> ComplexFunctions() { return kComplexFunctions; }

}  // namespace zermelo::rules
