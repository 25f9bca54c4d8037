#pragma once

#include <memory>

#include "core/engines/plan/options.h"
#include "core/engines/retrograde/retrograde.h"
#include "core/game/game.h"

namespace zermelo {

// Solves a win/loss game that may repeat positions, as for Goal::kFastest. It lists the positions
// with their edges while they are few, and turns to an array if they are many and dense. All three
// must outlive it.
std::unique_ptr<RetrogradeSolver> NewCycleSolver(const Game& game, const PlanOptions& options,
                                                 Budget& budget, VisitHook hook = {});

}  // namespace zermelo
