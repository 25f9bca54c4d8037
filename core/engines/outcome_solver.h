#pragma once

#include <memory>

#include "core/engines/tuning.h"
#include "core/game/game.h"

namespace zermelo {

// Solves a win/loss game by alpha-beta, and by retrograde analysis from the moment that the search
// meets a cycle.
std::unique_ptr<Solver> NewOutcomeSolver(const Game& game, Goal goal, Budget& budget,
                                         const SearchTuning& tuning = {});

}  // namespace zermelo
