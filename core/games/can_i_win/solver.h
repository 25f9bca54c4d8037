#pragma once

#include <memory>

#include "core/games/can_i_win/rules.h"

namespace zermelo::can_i_win {

// A solver for Goal::kValue that gives each position to the kernel or to a search, whichever is
// likely to be cheaper. If the target cannot be reached, it serves Goal::kFastest too.
std::unique_ptr<Solver> NewSolver(const Rules& rules, Budget& budget);

}  // namespace zermelo::can_i_win
