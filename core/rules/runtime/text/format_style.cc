#include "core/rules/runtime/text/format_style.h"

#include <algorithm>
#include <cmath>
#include <string>
#include <string_view>
#include <utility>

#include "absl/strings/ascii.h"
#include "core/rules/runtime/numbers/integers.h"
#include "core/rules/runtime/text/float_text.h"

namespace zermelo::rules {
namespace {

Word PadToWidth(Heap& heap, std::string_view prefix, TextSpan body, const FormatStyle& style) {
  const size_t padding = style.width - std::min(style.width, prefix.size() + body.size());
  size_t before = style.align == '<' ? 0 : padding;
  if (style.align == '^') before /= 2;
  TextBuilder text(heap);
  if (style.align == '=') text.AddAscii(prefix);
  text.AddCode(style.fill, before);
  if (style.align != '=') text.AddAscii(prefix);
  text.Add(body);
  text.AddCode(style.fill, padding - before);
  return text.Finish();
}

// Puts separators between groups of digits, with zeros in front up to `width`.
std::string GroupDigits(std::string_view digits, char separator, size_t group, size_t width) {
  std::string grouped;
  for (size_t i = 0; i < digits.size() || grouped.size() < width; ++i) {
    if (i > 0 && i % group == 0) grouped += separator;
    grouped += i < digits.size() ? digits[digits.size() - 1 - i] : '0';
  }
  std::ranges::reverse(grouped);
  return grouped;
}

int BaseOfFormatType(char type) {
  if (type == 'b') return 2;
  if (type == 'o') return 8;
  return type == 'x' || type == 'X' ? 16 : 10;
}

// `body` is the number without its sign, and begins with the `whole` digits that may be grouped.
Word LayOutNumber(Runtime& runtime, bool negative, std::string body, size_t whole,
                  const FormatStyle& style) {
  const int base = BaseOfFormatType(style.type);
  std::string prefix = negative ? "-" : "";
  if (!negative && (style.sign == '+' || style.sign == ' ')) prefix += style.sign;
  if (style.is_alternate && base != 10) prefix += {'0', style.type};
  if (style.separator != 0 && whole > 0) {
    const size_t width = style.fill == Small('0') && style.align == '=' ? style.width : 0;
    const size_t others = prefix.size() + body.size() - whole;
    body.replace(0, whole,
                 GroupDigits(std::string_view(body).substr(0, whole), style.separator,
                             base == 10 ? 3 : 4, width - std::min(width, others)));
  }
  if (absl::ascii_isupper(style.type)) absl::AsciiStrToUpper(&body);
  return PadToWidth(runtime.heap, prefix, ItemsOf(FromUtf8(runtime.heap, body)), style);
}

// A number's digits are gathered outside the heap, so the budget is asked beforehand.
void RequireRoomForStyle(Runtime& runtime, const FormatStyle& style) {
  constexpr size_t kUnremarkableWidth = 1000;
  const size_t size = std::max(style.width, style.precision.value_or(0));
  runtime.budget.Poll();
  if (size > kUnremarkableWidth) {
    runtime.budget.Require(static_cast<double>(size * sizeof(Word)), "a formatted number");
  }
}

}  // namespace

Word StyleText(Runtime& runtime, TextSpan text, const FormatStyle& style) {
  const size_t size = std::min(text.size(), style.precision.value_or(text.size()));
  return PadToWidth(runtime.heap, "", text.first(size), style);
}

Word StyleInt(Runtime& runtime, Word number, const FormatStyle& style) {
  if (style.type == 'c') return PadToWidth(runtime.heap, "", ItemsOf(Chr(runtime, number)), style);
  RequireRoomForStyle(runtime, style);
  const int base = BaseOfFormatType(style.type);
  const Mpz view(number);
  std::string digits(mpz_sizeinbase(view.get(), base) + 2, '\0');
  mpz_get_str(digits.data(), base, view.get());
  digits.resize(digits.find('\0'));
  if (IsNegative(number)) digits.erase(0, 1);
  const size_t whole = std::max(digits.size(), style.precision.value_or(0));
  digits.insert(0, whole - digits.size(), '0');
  return LayOutNumber(runtime, IsNegative(number), std::move(digits), whole, style);
}

Word StyleFloat(Runtime& runtime, double number, const FormatStyle& style) {
  RequireRoomForStyle(runtime, style);
  char type = absl::ascii_tolower(style.type);
  if (type == 'n') type = 'g';
  std::string body = type == '%'
                         ? FloatDigits(number * 100, 'f', style.precision, style.is_alternate) + "%"
                         : FloatDigits(number, type, style.precision, style.is_alternate);
  const size_t whole = std::min(body.find_first_not_of("0123456789"), body.size());
  const bool is_zero = whole > 0 && body.find_first_of("123456789") == std::string::npos;
  const bool negative =
      std::signbit(number) && !std::isnan(number) && !(is_zero && style.hides_negative_zero);
  return LayOutNumber(runtime, negative, std::move(body), whole, style);
}

}  // namespace zermelo::rules
