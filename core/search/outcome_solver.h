#pragma once

#include <memory>

#include "core/game/game.h"

namespace zermelo {

// Solves a win/loss game by alpha-beta, and by retrograde analysis from the moment that the search
// meets a cycle.
std::unique_ptr<Solver> NewOutcomeSolver(std::unique_ptr<Referee> referee, const Traits& traits,
                                         Goal goal, Budget& budget, bool look_ahead = true);

}  // namespace zermelo
