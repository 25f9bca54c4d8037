#pragma once

#include <chrono>
#include <optional>

#include "core/query/piece.h"
#include "core/query/sweep/instance_pool.h"
#include "core/query/sweep/plan.h"
#include "core/query/sweep/reorder_buffer.h"
#include "core/query/sweep/split_policy.h"

namespace zermelo {

// What the workers of one sweep share.
struct WorkerContext {
  const SweepPlan& plan;
  InstancePool& instances;
  ReorderBuffer& buffer;
  Budget& budget;  // Is cancelled when the sweep ends for any reason.
  std::optional<std::chrono::nanoseconds> cell_time;
  int threads_per_cell = 1;
  const Piece& piece;  // The cells to solve. Runs count from the first of them.
  SplitPolicy split_policy;
};

// Takes runs from the reorder buffer and solves their cells until there are none. Failures go to
// the reorder buffer.
void WorkOnSweep(const WorkerContext& shared);

}  // namespace zermelo
