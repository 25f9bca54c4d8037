#pragma once

#include "core/engines/fill/row_reader.h"
#include "core/query/game_instance.h"
#include "core/query/sweep/cursor.h"
#include "core/query/sweep/plan.h"

namespace zermelo {

inline constexpr int64_t kLeastExpectedCells = 32;

// The starts of the rest of the run that `from` is in, as far as `through`. There are none for
// fewer cells than that. Cells that fail are left out, and it never throws Error.
ExpectedStarts SampleStarts(const SweepPlan& plan, const Cursor& from, const Mark& through,
                            const GameInstance& instance, Budget& budget);

}  // namespace zermelo
