#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace zermelo::wire {

struct Character {
  char32_t code = 0;
  size_t bytes = 0;
};

// The first character of `text`, which must not be empty. Zero bytes if it is not valid UTF-8.
Character FirstCharacter(std::string_view text);

// `text` with each byte that is not UTF-8 written as \xNN. Protobuf's strings hold nothing else.
std::string ValidUtf8(std::string_view text);

// At most `bytes` from either end of valid UTF-8, with no character cut in two.
std::string_view Head(std::string_view text, size_t bytes);
std::string_view Tail(std::string_view text, size_t bytes);

}  // namespace zermelo::wire
