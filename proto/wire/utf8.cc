#include "proto/wire/utf8.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>

namespace zermelo::wire {
namespace {

bool Continues(char byte) { return (byte & 0xc0) == 0x80; }

}  // namespace

Character FirstCharacter(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  const size_t bytes = std::countl_one(lead);
  if (bytes == 0) return {lead, 1};
  if (bytes == 1 || bytes > 4 || bytes > text.size()) return {};
  char32_t code = lead & (0x7fU >> bytes);
  for (const char byte : text.substr(1, bytes - 1)) {
    if (!Continues(byte)) return {};
    code = code << 6 | (byte & 0x3f);
  }
  constexpr std::array<char32_t, 5> kLeastOfSize = {0, 0, 0x80, 0x800, 0x10000};
  const bool surrogate = code >= 0xd800 && code <= 0xdfff;
  if (code < kLeastOfSize[bytes] || code > 0x10ffff || surrogate) return {};
  return {code, bytes};
}

std::string ValidUtf8(std::string_view text) {
  std::string valid;
  size_t good = 0;
  while (good < text.size()) {
    const size_t bytes = FirstCharacter(text.substr(good)).bytes;
    good += bytes;
    if (bytes > 0) continue;
    valid += fmt::format("{}\\x{:02x}", text.substr(0, good), text[good] & 0xff);
    text.remove_prefix(good + 1);
    good = 0;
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
