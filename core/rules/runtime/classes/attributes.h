// Reading and assigning attributes. The routines are declared in classes.h.

#pragma once

#include "core/rules/runtime/hot/runtime.h"

namespace zermelo::rules {

// As GetAttribute, but it gives kUnset if there is none. `methods` may be kUnset, to be looked up.
Word FindAttribute(Runtime& runtime, Word value, Word name, Word methods = kUnset);

// What an attribute that was found in the class `type` gives when it is read through `self`, or
// with kUnset for that, through the class. It runs a property's getter.
Word BindAttribute(Runtime& runtime, Word attribute, Word self, Class type);

// As object.__setattr__ does: it heeds a property, but not that a dataclass is frozen.
void AssignAttribute(Runtime& runtime, Word value, Word name, Word attribute);

// The built-in class in whose stead one of the file's classes may be given to a method of `owner`.
Class LenderOfMethods(const Runtime& runtime, Class type, Class owner);

}  // namespace zermelo::rules
