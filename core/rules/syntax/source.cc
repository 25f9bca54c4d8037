#include "core/rules/syntax/source.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "absl/strings/str_replace.h"
#include "core/base/text.h"
#include "core/rules/limits.h"
#include "core/rules/syntax/utf8.h"

namespace zermelo::rules {
namespace {

// The columns that a terminal gives a character: none for accents, two for East Asian and emoji.
size_t Columns(char32_t code) {
  struct Block {
    char32_t first, last;
    size_t columns;
  };
  constexpr auto kBlocks = std::to_array<Block>({{0x300, 0x36f, 0},
                                                 {0x1100, 0x115f, 2},
                                                 {0x200b, 0x200f, 0},
                                                 {0x2e80, 0xa4cf, 2},
                                                 {0xac00, 0xd7a3, 2},
                                                 {0xf900, 0xfaff, 2},
                                                 {0xfe00, 0xfe0f, 0},
                                                 {0xfe30, 0xfe6f, 2},
                                                 {0xff01, 0xff60, 2},
                                                 {0xffe0, 0xffe6, 2},
                                                 {0x1f300, 0x1faff, 2},
                                                 {0x20000, 0x3fffd, 2}});
  for (const Block& block : kBlocks) {
    if (code >= block.first && code <= block.last) return block.columns;
  }
  return 1;
}

// The part of a line around `column`, and a caret under that.
std::string Excerpt(const std::u32string& line, size_t column) {
  constexpr size_t kReach = 100;
  const size_t first = column > kReach ? column - kReach / 2 : 0;
  std::string shown = first > 0 ? "..." : "";
  size_t indent = shown.size();
  for (size_t i = first; i < column; ++i) indent += Columns(line[i]);
  for (const char32_t code : line.substr(first, column - first + kReach)) {
    AppendUtf8(code < ' ' ? ' ' : code, shown);
  }
  if (line.size() > column + kReach) shown += "...";
  return fmt::format("    {}\n    {}^", shown, std::string(indent, ' '));
}

// A cause may hold the user's own text, of any length.
std::string Shorten(std::string_view cause) {
  constexpr size_t kLongest = 2000;
  std::string_view rest = cause;
  while (!rest.empty() && cause.size() - rest.size() < kLongest) TakeCharacter(rest);
  return std::string(cause.substr(0, cause.size() - rest.size())) + (rest.empty() ? "" : " ...");
}

}  // namespace

Source::Source(std::string name, std::string_view text, Reason blame)
    : name_(std::move(name)), blame_(blame) {
  if (text.size() > kMostSourceBytes) {
    throw Error(Reason::kLimitPassed,
                fmt::format("{}: the text is {} bytes long, and the limit is {}", name_,
                            text.size(), FormatBytes(kMostSourceBytes)));
  }
  if (text.starts_with("\xef\xbb\xbf")) text.remove_prefix(3);
  text_ = absl::StrReplaceAll(std::string(text), {{"\r\n", "\n"}, {"\r", "\n"}});
  if (!text_.ends_with('\n')) text_ += '\n';
  for (std::string_view rest = text_; !rest.empty();) {
    const size_t offset = text_.size() - rest.size();
    if (rest[0] == '\0')
      Fail(offset,
           "there is a NUL byte here; delete it or, if the file is UTF-16, save it as UTF-8");
    if (!TakeCharacter(rest)) {
      Fail(offset, "this is not UTF-8 text; save the file with the UTF-8 encoding");
    }
  }
}

void Source::Fail(size_t offset, std::string_view cause, Reason reason) const {
  offset = std::min(offset, text_.size() - 1);
  const std::string_view before = text().substr(0, offset);
  const size_t start = before.rfind('\n') + 1;
  const size_t column = DecodeUtf8(before.substr(start)).size();
  const std::u32string line = DecodeUtf8(text().substr(start, text_.find('\n', offset) - start));
  throw Error(
      reason == Reason::kBadRules ? blame_ : reason,
      fmt::format("{}:{}:{}: {}\n{}", name_, std::ranges::count(before, '\n') + 1, column + 1,
                  Shorten(cause), Excerpt(line, std::min(column, line.size()))));
}

}  // namespace zermelo::rules
