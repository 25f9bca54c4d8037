#pragma once

#include <bit>
#include <optional>

#include "core/rules/ir/operator.h"
#include "core/rules/runtime/hot/runtime.h"

namespace zermelo::rules {

// Floats, and arithmetic that mixes them with ints. A "number" is an int or a float, and Plain.

inline bool IsFloat(Word value) { return Is(value, Object::Kind::kFloat); }
inline bool IsNumber(Word value) { return IsInt(value) || IsFloat(value); }
inline double FloatValue(Word value) { return std::bit_cast<double>(ItemsOf(value)[0]); }
Word NewFloat(Runtime& runtime, double number);
// Rounds a big int correctly. Throws Fault if it is too large.
double ToDouble(Word number);

// Gives kUnset if the operator takes no floats, and one of them is.
Word OperateOnNumbers(Runtime& runtime, Operator operation, Word a, Word b);
// Negative, zero or positive, exactly. It is absent if one is not a number, in the sense of nan.
std::optional<int> CompareNumbers(Word a, Word b);
// The int that a float equals, if there is one, and otherwise the number itself.
Word WholeOrSelf(Runtime& runtime, Word number);

}  // namespace zermelo::rules
