#include "client/text/words.h"

#include <fmt/core.h>

#include <algorithm>
#include <clocale>
#include <cwchar>

#include <bit>
#include "absl/strings/str_split.h"
#include "proto/wire/utf8.h"

namespace zermelo::client {
namespace {

bool IsControl(char32_t code) {
  const auto in = [code](char32_t low, char32_t high) { return code >= low && code <= high; };
  return code < ' ' || in(0x7f, 0x9f) || in(0x2028, 0x202e) || in(0x2066, 0x2069);
}

}  // namespace

std::string Printable(std::string_view text) {
  constexpr size_t kTabStop = 8;
  const auto is_plain = [](char byte) { return (byte >= ' ' && byte <= '~') || byte == '\n'; };
  if (std::ranges::all_of(text, is_plain)) return std::string(text);  // Far faster, for many rows.
  const std::string valid = wire::ValidUtf8(text);
  std::string printable;
  size_t column = 0;
  for (std::string_view rest = valid; !rest.empty();) {
    const auto [code, bytes] = wire::FirstCharacter(rest);
    const size_t before = printable.size();
    if (code == '\n' || !IsControl(code)) {
      printable += rest.substr(0, bytes);
      column = code == '\n' ? 0 : column + 1;
    } else {
      if (code == '\t') {
        printable.append(kTabStop - column % kTabStop, ' ');
      } else {
        printable +=
            fmt::format(fmt::runtime(bytes == 1 ? "\\x{:02x}" : "\\u{:04x}"), uint32_t{code});
      }
      column += printable.size() - before;
    }
    rest.remove_prefix(bytes);
  }
  return printable;
}

size_t Width(std::string_view line) {
  // The text is UTF-8 whatever the user's locale.
  static auto* const kUnicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  auto* const previous = uselocale(kUnicode);
  size_t width = 0;
  while (!line.empty()) {
    const auto [code, bytes] = wire::FirstCharacter(line);
    const int columns = wcwidth(static_cast<wchar_t>(code));
    width += columns < 0 ? 1 : columns;
    line.remove_prefix(std::max<size_t>(bytes, 1));
  }
  uselocale(previous);
  return width;
}

std::string Shorten(std::string_view text, size_t most) {
  std::string line = Printable(text);
  std::ranges::replace(line, '\n', ' ');
  if (line.size() <= most) return line;
  constexpr std::string_view kSeparators = " ,";
  const size_t kept = (most - 5) / 2;
  std::string_view head = wire::Head(line, kept);
  std::string_view tail = wire::Tail(line, kept);
  if (const size_t last = line.find_last_of(kSeparators, head.size());
      last != std::string::npos && last >= kept / 2) {
    head = head.substr(0, line[last] == ',' ? last + 1 : last);
  }
  const size_t start = line.size() - tail.size();
  if (const size_t first = line.find_first_of(kSeparators, start - 1); first < start + kept / 2) {
    tail.remove_prefix(first + 1 - start);
  }
  if (tail.starts_with(' ')) tail.remove_prefix(1);
  return fmt::format("{} ... {}", head, tail);
}

std::string Indent(std::string_view text) {
  if (text.ends_with('\n')) text.remove_suffix(1);
  std::string indented;
  for (const auto line : absl::StrSplit(Printable(text), '\n')) {
    indented += line.empty() ? "\n" : "  " + std::string(line) + '\n';
  }
  return indented;
}

std::string Wrap(std::string_view text, size_t width) {
  std::string wrapped(text);
  size_t line_start = 0;
  size_t last_space = std::string::npos;
  for (size_t i = 0; i < wrapped.size(); ++i) {
    if (wrapped[i] == '\n') line_start = i + 1;
    if (wrapped[i] == ' ') last_space = i;
    if (i >= line_start + width && last_space != std::string::npos && last_space > line_start) {
      wrapped[last_space] = '\n';
      line_start = last_space + 1;
    }
  }
  if (!wrapped.ends_with('\n')) wrapped += '\n';
  return wrapped;
}

std::string Grouped(std::string_view decimal) {
  constexpr size_t kMostDigits = 21;
  std::string grouped(decimal);
  const size_t sign = decimal.starts_with('-') ? 1 : 0;
  if (decimal.size() > sign + kMostDigits) return grouped;
  for (size_t end = decimal.size(); end > sign + 3; end -= 3) grouped.insert(end - 3, ",");
  return grouped;
}

std::string Grouped(uint64_t number) { return Grouped(std::to_string(number)); }

std::string Counted(std::string_view decimal, std::string_view noun) {
  return fmt::format("{} {}{}", Grouped(decimal), noun, decimal == "1" ? "" : "s");
}

std::string Counted(uint64_t number, std::string_view noun) {
  return Counted(std::to_string(number), noun);
}

std::string SizeText(uint64_t bytes) {
  if (bytes < 1024) return Counted(bytes, "byte");
  const size_t unit = (std::bit_width(bytes) - 1) / 10;
  const double size = static_cast<double>(bytes) / static_cast<double>(uint64_t{1} << 10 * unit);
  return fmt::format("{:.{}f} {}iB", size, size < 10 || unit >= 3 ? 1 : 0, " KMGTPE"[unit]);
}

std::string TimeText(double seconds) {
  if (seconds < 0.001) return "under 1 ms";
  if (seconds < 0.9995) return fmt::format("{:.0f} ms", seconds * 1000);
  if (seconds < 60) return fmt::format("{:.1f} s", seconds);
  if (seconds >= 48 * 3600) return fmt::format("{:.3g} days", seconds / (24 * 3600));
  const auto whole = static_cast<int>(seconds);
  if (whole < 3600) return fmt::format("{} min {} s", whole / 60, whole % 60);
  return fmt::format("{} h {} min", whole / 3600, whole / 60 % 60);
}

}  // namespace zermelo::client
