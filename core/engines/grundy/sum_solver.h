#pragma once

#include <memory>

#include "core/game/game.h"

namespace zermelo {

// Solves a sum, for Goal::kValue, through the Grundy values of its parts.
std::unique_ptr<Solver> NewSumSolver(const Game& game, Budget& budget);

}  // namespace zermelo
