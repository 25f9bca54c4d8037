#pragma once

#include <atomic>
#include <chrono>
#include <optional>

#include "absl/functional/function_ref.h"
#include "core/query/piece.h"
#include "core/query/solver_cache.h"
#include "core/query/sweep/plan.h"
#include "core/query/sweep/reorder_buffer.h"

namespace zermelo {

// Solves cells of one sweep on this machine's threads. The tables of cells that it stops among are
// kept for its next piece. Not thread-safe.
class LocalSweeper {
 public:
  // Both must outlive it. It may use all the memory that `budget` has left.
  LocalSweeper(const SweepPlan& plan, std::optional<std::chrono::nanoseconds> cell_time,
               Budget& budget);

  // Gives `take` batches in order, some of them empty, and then throws any failure. With
  // `others_idle` it may stop short, as SplitPolicy says.
  void Gather(const Piece& piece, const std::atomic<bool>* others_idle,
              absl::FunctionRef<void(ReorderBuffer::Batch)> take);

 private:
  const SweepPlan& plan_;
  std::optional<std::chrono::nanoseconds> cell_time_;
  Budget& budget_;
  MemoryPool memory_;
  SolverCache cache_;
};

}  // namespace zermelo
