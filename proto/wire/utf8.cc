#include "proto/wire/utf8.h"

#include <fmt/core.h>
#include <utf8cpp/utf8.h>

#include <algorithm>

namespace zermelo::wire {
namespace {

bool Continues(char byte) { return (byte & 0xc0) == 0x80; }

}  // namespace

Character FirstCharacter(std::string_view text) {
  constexpr size_t kLongestCharacter = 4;
  if (utf8::find_invalid(text.substr(0, kLongestCharacter)) == 0) return {};
  const auto* next = text.begin();
  const char32_t code = utf8::next(next, text.end());
  return {code, static_cast<size_t>(next - text.begin())};
}

std::string ValidUtf8(std::string_view text) {
  std::string valid;
  for (size_t bad = 0; (bad = utf8::find_invalid(text)) != std::string_view::npos;) {
    valid += fmt::format("{}\\x{:02x}", text.substr(0, bad), text[bad] & 0xff);
    text.remove_prefix(bad + 1);
  }
  valid += text;
  return valid;
}

std::string_view Head(std::string_view text, size_t bytes) {
  while (bytes > 0 && bytes < text.size() && Continues(text[bytes])) --bytes;
  return text.substr(0, bytes);
}

std::string_view Tail(std::string_view text, size_t bytes) {
  size_t start = text.size() - std::min(bytes, text.size());
  while (start < text.size() && Continues(text[start])) ++start;
  return text.substr(start);
}

}  // namespace zermelo::wire
