#pragma once

#include <gmpxx.h>

#include <cstdint>
#include <optional>
#include <string>

#include "core/rules/ir/operator.h"
#include "core/rules/runtime/hot/runtime.h"

namespace zermelo::rules {

// fractions.Fraction. It is in lowest terms, and its denominator is positive. A "rational" is an
// int or a Fraction, and Plain.

inline bool IsFraction(Word value) {
  return IsObject(value) && ObjectOf(value).subclass == Class::kFraction;
}
inline bool IsRational(Word value) { return IsInt(value) || IsFraction(value); }
inline Word Numerator(Word rational) {
  return IsFraction(rational) ? ItemsOf(rational)[0] : rational;
}
inline Word Denominator(Word rational) {
  return IsFraction(rational) ? ItemsOf(rational)[1] : Small(1);
}

// Throws Fault if either part passes kMostIntegerBits. REQUIRES: it is canonical.
Word NewFraction(Runtime& runtime, const mpq_class& number);
// The Fraction that equals a rational.
Word AsFraction(Runtime& runtime, Word rational);

// Of two rationals. Gives kUnset if the operator takes no Fractions.
Word OperateOnRationals(Runtime& runtime, Operator operation, Word a, Word b);
// As CompareNumbers. REQUIRES: `a` is a Fraction.
std::optional<int> CompareFraction(Word a, Word b);

// The int that `round`, which is one such as std::floor, would give with no loss of precision.
Word RoundFraction(Runtime& runtime, Word fraction, double (*round)(double));
// A Fraction. A tie goes to the even digit.
Word RoundFractionToPlaces(Runtime& runtime, Word fraction, int64_t places);
// The nearest Fraction whose denominator is at most the int `most`.
Word LimitDenominator(Runtime& runtime, Word fraction, Word most);

// "1/3", or as repr writes it, "Fraction(1, 3)".
std::string FractionText(Word fraction, bool as_repr);
// As Fraction() reads a string. Throws Fault if it is no number.
Word ParseFraction(Runtime& runtime, Word text);

}  // namespace zermelo::rules
