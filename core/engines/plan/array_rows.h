#pragma once

#include <memory>
#include <span>

#include "core/engines/plan/fill_plan.h"

namespace zermelo {

// Reads rows of the array that `fill` has for `base`, which for a sum is one part. Gives null if it
// has none. With `as_winners`, Grundy values are read as who wins. `fill` must outlive it.
std::unique_ptr<RowReader> NewArrayRows(FillPlan& fill, PositionView base,
                                        std::span<const FieldInt> fields, bool as_winners);

}  // namespace zermelo
