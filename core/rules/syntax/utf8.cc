#include "core/rules/syntax/utf8.h"

#include <utf8cpp/utf8.h>

namespace zermelo::rules {

std::optional<char32_t> TakeCharacter(std::string_view& text) {
  constexpr size_t kLongestCharacter = 4;
  if (utf8::find_invalid(text.substr(0, kLongestCharacter)) == 0) {
    text.remove_prefix(1);
    return std::nullopt;
  }
  const auto* next = text.begin();
  const char32_t code = utf8::next(next, text.end());
  text = {next, text.end()};
  return code;
}

std::u32string DecodeUtf8(std::string_view text) {
  std::u32string codes;
  while (!text.empty()) codes += TakeCharacter(text).value_or(kReplacementCharacter);
  return codes;
}

void AppendUtf8(char32_t code, std::string& text) { utf8::append(code, text); }

}  // namespace zermelo::rules
