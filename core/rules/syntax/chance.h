#pragma once

#include <algorithm>
#include <array>
#include <string_view>

namespace zermelo::rules {

inline constexpr std::string_view kNoChance =
    "games of chance are not supported: every move must be a player's choice";

// Whether Python has a module or a function of this name that makes random choices.
inline bool IsAboutChance(std::string_view name) {
  constexpr auto kNames = std::to_array<std::string_view>(
      {"random", "secrets", "randint", "randrange", "shuffle", "getrandbits"});
  return std::ranges::count(kNames, name) > 0;
}

}  // namespace zermelo::rules
