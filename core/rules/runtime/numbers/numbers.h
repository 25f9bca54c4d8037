#pragma once

#include <bit>
#include <optional>

#include "core/rules/ir/operator.h"
#include "core/rules/runtime/hot/runtime.h"
#include "core/rules/runtime/numbers/complex_numbers.h"
#include "core/rules/runtime/numbers/fractions.h"

namespace zermelo::rules {

// Floats, and arithmetic that mixes the classes of numbers. A "number" is an int, a Fraction or a
// float, and Plain.

inline bool IsFloat(Word value) { return Is(value, Object::Kind::kFloat); }
inline bool IsNumber(Word value) { return IsRational(value) || IsFloat(value); }
inline bool IsNumberOrComplex(Word value) { return IsNumber(value) || IsComplex(value); }
inline double FloatValue(Word value) { return std::bit_cast<double>(ItemsOf(value)[0]); }
Word NewFloat(Runtime& runtime, double number);
// Rounds a big int or a Fraction correctly. Throws Fault if it is too large.
double ToDouble(Word number);

[[noreturn]] void FailZeroDivisor();

// Either may be complex. Gives kUnset if the operator does not take their classes.
Word OperateOnNumbers(Runtime& runtime, Operator operation, Word a, Word b);
// Negative, zero or positive, exactly. It is absent if one is not a number, in the sense of nan.
std::optional<int> CompareNumbers(Word a, Word b);
// Either may be complex.
bool NumbersAreEqual(Word a, Word b);
// The int that a float, a Fraction or a complex equals, if there is one. Any other value is itself.
Word WholeOrSelf(Runtime& runtime, Word value);
// Its numerator, denominator, real or imag, if it has one of this name, or else kUnset.
Word PartOfNumber(Runtime& runtime, Word number, Word name);

}  // namespace zermelo::rules
