#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "core/rules/runtime/text/strings.h"

namespace zermelo::rules {

// Floats as text, and back.

// Writes the number without its sign. `type` is 'e', 'f' or 'g', as in a format, or 0 for a format
// that has no type; with no precision either, that is as repr writes it. `keeps_point` is the
// format's "#".
std::string FloatDigits(double number, char type = 0, std::optional<size_t> precision = {},
                        bool keeps_point = false);

// As float() reads it. Throws Fault if it is no number.
double ParseFloat(TextSpan text);

}  // namespace zermelo::rules
