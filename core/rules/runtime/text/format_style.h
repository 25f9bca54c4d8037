#pragma once

#include <cstddef>
#include <optional>

#include "core/rules/runtime/text/strings.h"

namespace zermelo::rules {

// How one value is written: [[fill]align][sign][z][#][0][width][, or _][.precision][type]. A
// character that was left out is 0.
struct FormatStyle {
  Word fill = Small(' ');
  char align = '>';
  char sign = 0;
  bool hides_negative_zero = false;
  bool is_alternate = false;  // "#": an int shows its base, and a float its point.
  size_t width = 0;
  char separator = 0;
  std::optional<size_t> precision;  // For an int, the fewest digits.
  char type = 0;
};

// Each gives a string, and ignores the parts of the style that do not apply to its value.
Word StyleText(Runtime& runtime, TextSpan text, const FormatStyle& style);
Word StyleInt(Runtime& runtime, Word number, const FormatStyle& style);
Word StyleFloat(Runtime& runtime, double number, const FormatStyle& style);

}  // namespace zermelo::rules
