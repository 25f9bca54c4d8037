// Small pieces of text for a person.

#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace zermelo::client {

// What prose is wrapped to.
inline constexpr size_t kPageWidth = 100;

// `text` with tabs expanded, and with escapes in place of invalid UTF-8 and of every character but
// the newline that could command a terminal or reorder a line.
std::string Printable(std::string_view text);

// The columns that one printable line takes.
size_t Width(std::string_view line);

// `text` as one printable line of at most `most` bytes, with " ... " in place of its middle if
// need be. It is cut between words or items where it has them. `most` must be at least 5.
std::string Shorten(std::string_view text, size_t most);

// Puts two spaces before each line, and a newline after it.
std::string Indent(std::string_view text);

// Breaks lines at spaces, and ends with a newline.
std::string Wrap(std::string_view text, size_t width = kPageWidth);

// What to put between these moves in a list: a space, with a comma if one of them has a space.
template <typename Labels>
std::string_view MoveSeparator(const Labels& labels) {
  const auto has_blank = [](const std::string& label) {
    return label.find_first_of(" \t") != std::string::npos;
  };
  return std::any_of(labels.begin(), labels.end(), has_blank) ? ", " : " ";
}

// "1,234,567". A number too long to read that way is left as it is, to be copied.
std::string Grouped(std::string_view decimal);
std::string Grouped(uint64_t number);

// "1 game", "1,000 games".
std::string Counted(std::string_view decimal, std::string_view noun);
std::string Counted(uint64_t number, std::string_view noun);

// "900 bytes", "1.5 KiB", "64 MiB".
std::string SizeText(uint64_t bytes);
// "3 ms", "1.5 s", "2 min 5 s".
std::string TimeText(double seconds);

}  // namespace zermelo::client
