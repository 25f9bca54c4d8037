#pragma once

#include <cstdint>
#include <optional>

#include "core/engines/heaps/heap_values.h"
#include "core/query/sweep/plan.h"

namespace zermelo {

// The period of a sweep's values from its first cell on, if it is of the winners or the Grundy
// values of one of the catalogue's heaps, and the heaps below `end`, or a few more, prove it.
// REQUIRES: it has one range, which has cells.
std::optional<HeapValues::Period> ProvePeriod(const SweepPlan& plan, int64_t end, Budget& budget);

}  // namespace zermelo
