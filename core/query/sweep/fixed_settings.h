#pragma once

#include "core/base/budget.h"
#include "core/query/sweep/plan.h"

namespace zermelo {

// Throws Error if the game refuses the settings that are the same in every cell. A sweep sets a
// game up only where an expression needs it, so it might otherwise never find that out.
void CheckFixedSettings(const SweepPlan& plan, Budget& budget);

}  // namespace zermelo
