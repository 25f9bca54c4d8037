#pragma once

#include <memory>

#include "core/engines/graph/expander.h"
#include "core/engines/tuning.h"
#include "core/game/game.h"

namespace zermelo {

// Solves a win/loss game by alpha-beta. Throws Repetition if it meets a cycle.
std::unique_ptr<Solver> NewOutcomeSearch(const Game& game, Goal goal, Budget& budget,
                                         const SearchTuning& tuning = {}, VisitHook hook = {});

// The same for Goal::kValue, on one thread, for a referee that gives its likeliest move first.
std::unique_ptr<Solver> NewLazyWinnerSolver(std::unique_ptr<Referee> referee, const Traits& traits,
                                            Budget& budget);

}  // namespace zermelo
