#pragma once

#include <memory>

#include "core/engines/grundy/grundy.h"
#include "core/game/game.h"

namespace zermelo {

// Solves a sum, for Goal::kValue, through the Grundy values of its parts.
std::unique_ptr<Solver> NewSumSolver(const Game& game, GrundyTable& grundy, Budget& budget);

}  // namespace zermelo
