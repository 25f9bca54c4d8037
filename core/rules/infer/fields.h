// Settles what each field of State holds.
//
// A field is typed if it is declared as a bool, an int, a range, a str, or a set or list of ints or
// bools, and also if it is not declared but only ever holds ints, bools or strings. Any other field
// is general, and so is one whose start value belies its annotation. See field_shapes.h for those.

#pragma once

#include "core/rules/infer/checker.h"

namespace zermelo::rules::infer {

// Their types are needed wherever a State is, even above the class.
void ReadFields(Checker& c);
// The statement in the class that declares this field.
void DeclareField(Checker& c, size_t index);

}  // namespace zermelo::rules::infer
