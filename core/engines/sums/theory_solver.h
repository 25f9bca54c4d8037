#pragma once

#include <memory>

#include "core/engines/sums/sum_theory.h"

namespace zermelo {

// Finds who wins a sum by the values of its parts. `engine` names it, and must be a literal. All
// must outlive it. It throws as the theory does.
std::unique_ptr<Solver> NewTheorySolver(const Game& game, SumTheory& theory, const char* engine,
                                        WorkLimit& work);

}  // namespace zermelo
