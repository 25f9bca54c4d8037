#pragma once

#include <string_view>

#include "core/rules/runtime/hot/runtime.h"

namespace zermelo::rules {

// The numbers that other values stand for. Each throws Fault, about `what`, if there is none.

// Rounds towards zero.
Word TruncateToInt(Runtime& runtime, double number);
// An int, from whatever is Plain as one or has __index__.
Word ExpectIndex(Runtime& runtime, Word value, std::string_view what);
// An int or a float, from those and from whatever has __float__.
Word ExpectNumber(Runtime& runtime, Word value, std::string_view what);
// int(value), for anything but a string.
Word NumberAsInt(Runtime& runtime, Word value, std::string_view what);

}  // namespace zermelo::rules
