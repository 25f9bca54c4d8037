#pragma once

#include <chrono>
#include <cstdint>
#include <optional>

#include "core/query/sweep/plan.h"
#include "core/query/sweep/relay.h"
#include "core/query/sweep/workshop.h"

namespace zermelo {

// Where a sweep begins, or an interrupted one goes on.
struct Resumption {
  uint64_t run = 1;
  uint64_t cells_done = 0;  // Of that run.
};

// What the workers of one sweep share.
struct Crew {
  const SweepPlan& plan;
  Workshop& workshop;
  Relay& relay;
  Budget& budget;  // Is cancelled when the sweep ends for any reason.
  std::optional<std::chrono::nanoseconds> cell_time;
  int threads_per_cell = 1;
  Resumption resumption;
};

// Takes runs from the relay and solves their cells until there are none. Failures go to the relay.
void WorkOnSweep(const Crew& crew);

}  // namespace zermelo
