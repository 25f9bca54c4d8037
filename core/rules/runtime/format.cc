// The formats of f-strings: [[fill]align][sign][#][0][width][, or _][.precision][type]

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "core/base/text.h"
#include "core/rules/limits.h"
#include "core/rules/runtime/integers.h"
#include "core/rules/runtime/strings.h"
#include "core/rules/syntax/utf8.h"

namespace zermelo::rules {
namespace {

// A part that was left out is 0.
struct Style {
  char32_t fill = 0;
  char32_t align = 0;
  char32_t sign = 0;
  bool shows_base = false;
  bool pads_with_zeros = false;
  size_t width = 0;
  char32_t separator = 0;
  std::optional<size_t> precision;
  char32_t type = 0;
};

std::optional<Style> ReadStyle(std::u32string_view rest) {
  constexpr std::u32string_view kAlignments = U"<>^=";
  const auto take = [&](std::u32string_view choices) -> char32_t {
    if (rest.empty() || choices.find(rest[0]) == std::u32string_view::npos) return 0;
    return std::exchange(rest, rest.substr(1))[0];
  };
  const auto take_number = [&] {
    size_t number = 0;
    while (const char32_t digit = take(U"0123456789")) {
      number = number * 10 + digit - '0';
      CheckItemCount(number);
    }
    return number;
  };
  Style style;
  if (rest.size() > 1 && kAlignments.find(rest[1]) != std::u32string_view::npos) {
    style.fill = take(rest);
  }
  style.align = take(kAlignments);
  style.sign = take(U"+- ");
  style.shows_base = take(U"#") != 0;
  style.pads_with_zeros = take(U"0") != 0;
  style.width = take_number();
  style.separator = take(U",_");
  if (take(U".") != 0) style.precision = take_number();
  style.type = take(U"bdoxXcs");
  if (style.fill == 0) style.fill = style.pads_with_zeros ? '0' : ' ';
  return rest.empty() ? std::optional(style) : std::nullopt;
}

Word Pad(Heap& heap, std::span<const Word> prefix, std::span<const Word> body, const Style& style) {
  const size_t size = std::max(style.width, prefix.size() + body.size());
  const size_t padding = size - prefix.size() - body.size();
  size_t before = style.align == '<' ? 0 : padding;
  if (style.align == '^') before /= 2;
  const Object& text = heap.New(Object::Kind::kText, size);
  std::ranges::fill(text.span(), Small(style.fill));
  std::ranges::copy(prefix, text.items + (style.align == '=' ? 0 : before));
  std::ranges::copy(body, text.items + before + prefix.size());
  return WordOf(text);
}

// Puts separators between groups of digits, with zeros in front up to `width`.
std::string Group(std::string_view digits, char separator, size_t group, size_t width) {
  std::string grouped;
  for (size_t i = 0; i < digits.size() || grouped.size() < width; ++i) {
    if (i > 0 && i % group == 0) grouped += separator;
    grouped += i < digits.size() ? digits[digits.size() - 1 - i] : '0';
  }
  std::ranges::reverse(grouped);
  return grouped;
}

// As GMP takes it: negative for capitals.
int BaseOf(char32_t type) {
  if (type == 'b') return 2;
  if (type == 'o') return 8;
  if (type == 'x') return 16;
  return type == 'X' ? -16 : 10;
}

Word FormatInt(Runtime& runtime, Word number, Style style) {
  if (style.align == 0) style.align = style.pads_with_zeros ? '=' : '>';
  if (style.type == 'c') return Pad(runtime.heap, {}, ItemsOf(Chr(runtime, number)), style);
  const int base = BaseOf(style.type);
  std::string prefix = IsNegative(number) ? "-" : "";
  if (prefix.empty() && (style.sign == '+' || style.sign == ' ')) AppendUtf8(style.sign, prefix);
  if (style.shows_base && base != 10) prefix += {'0', static_cast<char>(style.type)};
  runtime.budget.Poll();
  std::string digits = mpz_class(abs(mpz_class(Mpz(number).get()))).get_str(base);
  if (style.separator != 0) {
    const size_t width = style.fill == '0' && style.align == '=' ? style.width : 0;
    runtime.budget.Require(static_cast<double>(width * sizeof(Word)), "an f-string");
    digits = Group(digits, static_cast<char>(style.separator), base == 10 ? 3 : 4,
                   width - std::min(width, prefix.size()));
  }
  return Pad(runtime.heap, ItemsOf(FromUtf8(runtime.heap, prefix)),
             ItemsOf(FromUtf8(runtime.heap, digits)), style);
}

bool Suits(const Style& style, bool is_text) {
  if (!is_text) {
    return style.type != 's' && !style.precision &&
           (style.separator != ',' || BaseOf(style.type) == 10);
  }
  return (style.type == 0 || style.type == 's') && style.sign == 0 && !style.shows_base &&
         style.separator == 0 && style.align != '=';
}

}  // namespace

Word Format(Runtime& runtime, Word value, Word format) {
  const bool is_text = IsObject(value) && ObjectOf(value).kind == Object::Kind::kText;
  std::optional<Style> style = ReadStyle(DecodeUtf8(ToUtf8(format)));
  if (!style || !Suits(*style, is_text)) {
    throw Fault(fmt::format("{} is not a format for {}; write one such as {}",
                            Quote(ToUtf8(format)), is_text ? "a string" : "an integer",
                            is_text ? ">5 or ^5" : "3d, 08b, x or >5"));
  }
  if (!is_text) return FormatInt(runtime, value, *style);
  if (style->align == 0) style->align = '<';
  const std::span<const Word> text = ItemsOf(value);
  return Pad(runtime.heap, {},
             text.first(std::min(text.size(), style->precision.value_or(text.size()))), *style);
}

}  // namespace zermelo::rules
