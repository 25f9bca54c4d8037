#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace zermelo::rules {

inline constexpr char32_t kReplacementCharacter = 0xfffd;

// Whether UTF-8 can hold it.
constexpr bool IsCharacter(char32_t code) {
  return code < 0xd800 || (code >= 0xe000 && code < 0x110000);
}

// Drops one character from the front of `text`, which is not empty, or one byte if it is not UTF-8.
std::optional<char32_t> TakeCharacter(std::string_view& text);

// Bytes that are not UTF-8 become kReplacementCharacter.
std::u32string DecodeUtf8(std::string_view text);

// `code` must pass IsCharacter.
void AppendUtf8(char32_t code, std::string& text);

}  // namespace zermelo::rules
