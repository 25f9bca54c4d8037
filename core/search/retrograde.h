#pragma once

#include <memory>

#include "core/game/solver.h"
#include "core/search/expander.h"
#include "core/search/tuning.h"

namespace zermelo {

// Solves a win/loss game that may repeat positions, as for Goal::kFastest: lists every position
// that can be reached, then works back from the endings. What that never decides is a draw.
// `expander` must outlive the solver.
std::unique_ptr<Solver> NewRetrogradeSolver(Expander& expander, const SearchTuning& tuning = {});

}  // namespace zermelo
