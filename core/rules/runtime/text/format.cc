// Reads the format of one value, and checks that it suits the value.

#include "core/rules/runtime/text/format.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <string_view>

#include "core/rules/runtime/classes/classes.h"
#include "core/rules/runtime/numbers/numbers.h"
#include "core/rules/runtime/objects.h"
#include "core/rules/runtime/text/format_style.h"
#include "core/rules/runtime/text/repr.h"
#include "core/rules/syntax/source.h"

namespace zermelo::rules {
namespace {

bool IsFormatTypeAmong(const FormatStyle& style, std::string_view types) {
  return types.find(style.type) != std::string_view::npos;
}

std::optional<FormatStyle> ReadFormatStyle(TextSpan format, bool is_text) {
  constexpr std::string_view kAlignments = "<>^=";
  TextScanner scanner(format);
  FormatStyle style;
  const bool has_fill =
      format.size() > 1 && TextScanner(format.subspan(1)).TakeOneOf(kAlignments) != 0;
  if (has_fill) style.fill = scanner.Take(1)[0];
  style.align = scanner.TakeOneOf(kAlignments);
  style.sign = scanner.TakeOneOf("+- ");
  style.hides_negative_zero = scanner.TakeOneOf("z") != 0;
  style.is_alternate = scanner.TakeOneOf("#") != 0;
  if (!has_fill && scanner.TakeOneOf("0") != 0) {
    style.fill = Small('0');
    if (style.align == 0 && !is_text) style.align = '=';
  }
  if (style.align == 0) style.align = is_text ? '<' : '>';
  style.width = std::max<int64_t>(scanner.TakeCount(), 0);
  style.separator = scanner.TakeOneOf(",_");
  if (scanner.TakeOneOf(".") != 0) {
    const int64_t precision = scanner.TakeCount();
    if (precision < 0) return std::nullopt;
    style.precision = precision;
  }
  style.type = scanner.TakeOneOf("bcdeEfFgGnosxX%");
  return scanner.at_end() ? std::optional(style) : std::nullopt;
}

// Gives kUnset if the style does not suit the value, which is a string or a number.
Word ApplyFormatStyle(Runtime& runtime, Word value, const FormatStyle& style) {
  const bool has_number_flags = style.sign != 0 || style.is_alternate || style.separator != 0;
  if (IsText(value)) {
    const bool suits = (style.type == 0 || style.type == 's') && !has_number_flags &&
                       !style.hides_negative_zero && style.align != '=';
    return suits ? StyleText(runtime, ItemsOf(value), style) : kUnset;
  }
  if (style.type == 's' || (style.type == 'n' && style.separator != 0)) return kUnset;
  if (IsFloat(value) || IsFormatTypeAmong(style, "eEfFgG%")) {
    return IsFormatTypeAmong(style, "bcdoxX") ? kUnset
                                              : StyleFloat(runtime, ToDouble(value), style);
  }
  if (style.precision || style.hides_negative_zero || (style.type == 'c' && has_number_flags) ||
      (style.separator == ',' && IsFormatTypeAmong(style, "boxX"))) {
    return kUnset;
  }
  return StyleInt(runtime, value, style);
}

// The string or the number that a format applies to.
Word FormattedValue(Runtime& runtime, Word value) {
  const Word plain = Plain(runtime, value);
  if (IsText(plain) || IsInt(plain) || IsFloat(plain)) return plain;
  if (HasTag(value, Tag::kOutcome) ||
      FlavourOf(runtime, ClassOf(runtime, value)) == Flavour::kEnum) {
    return Str(runtime, value, kFalse);
  }
  if (IsFraction(value)) throw Fault("a Fraction takes no format; format float(x) or str(x)");
  throw Fault(fmt::format("{} takes no format; write str(x) or {{x!s:...}} to format its text",
                          TypeName(runtime, value)));
}

std::string_view AdviceOnFormats(Word value) {
  if (IsText(value)) return "a string; write one such as >5 or ^5";
  return IsFloat(value) ? "a float; write one such as .2f, 8.3g or .0%"
                        : "an integer; write one such as 3d, 08b, x or >5";
}

}  // namespace

Word Format(Runtime& runtime, Word value, Word format) {
  if (const Word own = CallSpecial(runtime, value, "__format__", {format}); own != kUnset) {
    return ExpectText(runtime, own, "the result of __format__");
  }
  if (ObjectOf(format).size == 0) return Str(runtime, value, kFalse);
  const Word plain = FormattedValue(runtime, value);
  const std::optional<FormatStyle> style = ReadFormatStyle(ItemsOf(format), IsText(plain));
  const Word text = style ? ApplyFormatStyle(runtime, plain, *style) : kUnset;
  if (text != kUnset) return text;
  throw Fault(fmt::format("{} is not a format for {}", QuoteForMessage(ItemsOf(format)),
                          AdviceOnFormats(plain)));
}

}  // namespace zermelo::rules
