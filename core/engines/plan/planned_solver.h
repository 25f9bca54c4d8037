#pragma once

#include <memory>

#include "core/engines/plan/fill_plan.h"
#include "core/engines/plan/widening_plan.h"

namespace zermelo {

// Searches, until `fill` has an array that can answer. In a win/loss game, a cycle sends the
// question to retrograde analysis. `widening` works beside both, and may take over. All must
// outlive it.
std::unique_ptr<Solver> NewPlannedSolver(const Game& game, Goal goal, FillPlan& fill,
                                         WideningPlan& widening, const PlanOptions& options,
                                         Budget& budget, VisitHook hook = {});

}  // namespace zermelo
