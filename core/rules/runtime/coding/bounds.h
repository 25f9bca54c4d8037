#pragma once

#include <string_view>

#include "core/rules/runtime/hot/runtime.h"

namespace zermelo::rules {

// Checks the bounds inside an annotation such as dict[str, tuple[range(3), ...]], and throws Fault
// if the value passes one. `bounds` is None if there are none, a range for an int, or else a tuple:
//
//     (most items or None, bounds of each item)
//     (True, bounds of the first item, of the second, ...)    for a tuple of fixed length
//     (False, bounds of each key, of each value)              for a dict
//
// None passes all bounds, as does a value of another kind than they are for.
void CheckNestedBounds(Runtime& runtime, std::string_view field, Word bounds, Word value);

}  // namespace zermelo::rules
