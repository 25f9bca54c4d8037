#pragma once

#include <string_view>

namespace zermelo::rules {

inline constexpr std::string_view kNoChance =
    "games of chance are not supported: every move must be a player's choice";

}  // namespace zermelo::rules
