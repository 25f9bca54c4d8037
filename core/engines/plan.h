#pragma once

#include <memory>

#include "core/game/game.h"

namespace zermelo {

// The best solver for `game`: its own if it has one, else the general engine that suits it.
std::unique_ptr<Solver> ChooseSolver(const Game& game, Goal goal, Budget& budget);

// The general engine, whatever the game offers.
std::unique_ptr<Solver> NewGeneralSolver(const Game& game, Goal goal, Budget& budget);

}  // namespace zermelo
