// Pieces of error messages.

#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace zermelo {

// "64 MiB", "1.5 GiB".
std::string FormatBytes(double bytes);

// `text`, or its first `most_bytes` or so and "...". No UTF-8 character is cut in two.
std::string CutShort(std::string_view text, size_t most_bytes);

// The user's text in single quotes, cut short if it is long.
std::string Quote(std::string_view text);

// "a, b and c" or, past `most` words, "a, b, ... z (26 in all)".
std::string JoinWords(std::span<const std::string> words, std::string_view conjunction = "and",
                      size_t most = 20);

// The few `candidates` that `typed` may be a slip for, likeliest first.
std::vector<std::string> Nearest(std::string_view typed, std::span<const std::string> candidates);

// "; did you mean a or b?", or nothing if no candidate is near.
std::string DidYouMean(std::string_view typed, std::span<const std::string> candidates);

}  // namespace zermelo
