#pragma once

#include <memory>

#include "core/engines/graph/expander.h"
#include "core/engines/tuning.h"
#include "core/game/game.h"

namespace zermelo {

// Solves a scored game by null-window passes of alpha-beta. Throws Repetition if it meets a cycle.
std::unique_ptr<Solver> NewScoreSolver(const Game& game, Budget& budget,
                                       const SearchTuning& tuning = {}, VisitHook hook = {});

}  // namespace zermelo
