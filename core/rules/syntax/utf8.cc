#include "core/rules/syntax/utf8.h"

#include <bit>

namespace zermelo::rules {
namespace {

size_t EncodedLength(char32_t code) {
  if (code < 0x80) return 1;
  if (code < 0x800) return 2;
  return code < 0x10000 ? 3 : 4;
}

}  // namespace

std::optional<char32_t> TakeCharacter(std::string_view& text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  text.remove_prefix(1);
  if (lead < 0x80) return lead;
  const size_t length = std::countl_one(lead);
  if (length < 2 || length > 4 || text.size() < length - 1) return std::nullopt;
  char32_t code = lead & (0x7fU >> length);
  for (const char byte : text.substr(0, length - 1)) {
    if ((byte & 0xc0) != 0x80) return std::nullopt;
    code = code << 6 | (byte & 0x3f);
  }
  if (!IsCharacter(code) || EncodedLength(code) != length) return std::nullopt;
  text.remove_prefix(length - 1);
  return code;
}

std::u32string DecodeUtf8(std::string_view text) {
  std::u32string codes;
  while (!text.empty()) codes += TakeCharacter(text).value_or(kReplacementCharacter);
  return codes;
}

void AppendUtf8(char32_t code, std::string& text) {
  const size_t length = EncodedLength(code);
  const char32_t marker = length == 1 ? 0 : 0xff00U >> length;
  text += static_cast<char>(marker | code >> 6 * (length - 1));
  for (size_t i = length - 1; i-- > 0;) text += static_cast<char>(0x80 | (code >> 6 * i & 0x3f));
}

}  // namespace zermelo::rules
