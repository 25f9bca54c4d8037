#pragma once

#include <memory>

#include "core/games/can_i_win/rules.h"

namespace zermelo::can_i_win {

// A folk strategy. Take a number that reaches the target if there is one; otherwise, if at most
// `pool` is still needed, the smallest; otherwise answer a small number (at most pool / 2) with a
// random large one and a large with a random small one, or take any if that half is empty or it
// opens.
std::unique_ptr<Player> NewHeuristicPlayer(const Rules& rules);

}  // namespace zermelo::can_i_win
