#pragma once

#include <string>

#include "core/rules/ir/operator.h"
#include "core/rules/runtime/hot/runtime.h"

namespace zermelo::rules {

// Python's complex. Each part stands for a float, but is usually kept as an int if it is whole, so
// that a point of a grid is one object.

inline bool IsComplex(Word value) {
  return IsObject(value) && ObjectOf(value).subclass == Class::kComplex;
}
// Of a complex or a number. Each gives a number.
inline Word RealPart(Word value) { return IsComplex(value) ? ItemsOf(value)[0] : value; }
inline Word ImaginaryPart(Word value) { return IsComplex(value) ? ItemsOf(value)[1] : Small(0); }

Word NewComplex(Runtime& runtime, double real, double imaginary);
// Each is a complex or a number. Gives kUnset if the operator takes no complex.
Word OperateOnComplex(Runtime& runtime, Operator operation, Word a, Word b);
// As str and repr write it.
std::string ComplexText(Word value);

}  // namespace zermelo::rules
