#pragma once

#include <span>

#include "core/rules/runtime/hot/runtime.h"

namespace zermelo::rules {

// Python's three ways to put values into text. Each may run a class's __str__ or __repr__.

// A routine: format(value, format), as in an f-string. `format` is a string.
Word Format(Runtime& runtime, Word value, Word format);
// A routine: `text % values`.
Word FormatWithPercent(Runtime& runtime, Word text, Word values);
// text.format(*positional, **named), where `named` is anything that takes a subscript.
Word FormatWithBraces(Runtime& runtime, Word text, std::span<const Word> positional, Word named);

}  // namespace zermelo::rules
