#include "core/base/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "common/edit_distance.h"

namespace zermelo {
namespace {

constexpr size_t kLongestQuoted = 60;

}  // namespace

std::string FormatBytes(double bytes) {
  if (bytes == 1) return "1 byte";
  constexpr std::array kUnits = {"bytes", "KiB", "MiB", "GiB", "TiB", "PiB"};
  for (const char* unit : kUnits) {
    if (bytes < 1024) return fmt::format("{:g} {}", std::round(bytes * 10) / 10, unit);
    bytes /= 1024;
  }
  return "1 EiB or more";
}

std::string CutShort(std::string_view text, size_t most_bytes) {
  if (text.size() <= most_bytes) return std::string(text);
  size_t end = most_bytes;
  while (end > 0 && (text[end] & 0xc0) == 0x80) --end;
  return fmt::format("{}...", text.substr(0, end));
}

std::string Quote(std::string_view text) {
  return fmt::format("'{}'", CutShort(text, kLongestQuoted));
}

std::string JoinWords(std::span<const std::string> words, std::string_view conjunction,
                      size_t most) {
  if (words.size() <= 1) return words.empty() ? "none" : words[0];
  if (words.size() > most) {
    return fmt::format("{}, ... {} ({} in all)", fmt::join(words.first(most - 1), ", "),
                       words.back(), words.size());
  }
  return fmt::format("{} {} {}", fmt::join(words.first(words.size() - 1), ", "), conjunction,
                     words.back());
}

std::vector<std::string> Nearest(std::string_view typed, std::span<const std::string> candidates) {
  constexpr size_t kMostSuggestions = 3;
  if (typed.size() > kLongestQuoted) return {};
  std::vector<std::string> nearest;
  size_t least = std::max<size_t>(1, (typed.size() + 1) / 3);
  for (const std::string& candidate : candidates) {
    if (candidate.size() > 2 * kLongestQuoted) continue;
    const bool is_part = typed.size() >= 3 && candidate.find(typed) != std::string::npos;
    const size_t distance = is_part ? 1 : EditDistance(typed, candidate);
    if (distance > least || distance >= candidate.size()) continue;
    if (distance < least) nearest.clear();
    least = distance;
    if (nearest.size() < kMostSuggestions) nearest.push_back(candidate);
  }
  return nearest;
}

std::string DidYouMean(std::string_view typed, std::span<const std::string> candidates) {
  const std::vector<std::string> nearest = Nearest(typed, candidates);
  return nearest.empty() ? "" : fmt::format("; did you mean {}?", JoinWords(nearest, "or"));
}

}  // namespace zermelo
