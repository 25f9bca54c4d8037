#pragma once

#include <chrono>
#include <optional>

#include "core/query/piece.h"
#include "core/query/sweep/pacer.h"
#include "core/query/sweep/plan.h"
#include "core/query/sweep/relay.h"
#include "core/query/sweep/workshop.h"

namespace zermelo {

// What the workers of one sweep share.
struct Crew {
  const SweepPlan& plan;
  Workshop& workshop;
  Relay& relay;
  Budget& budget;  // Is cancelled when the sweep ends for any reason.
  std::optional<std::chrono::nanoseconds> cell_time;
  int threads_per_cell = 1;
  const Piece& piece;  // The cells to solve. Runs count from the first of them.
  Pacer pacer;
};

// Takes runs from the relay and solves their cells until there are none. Failures go to the relay.
void WorkOnSweep(const Crew& crew);

}  // namespace zermelo
