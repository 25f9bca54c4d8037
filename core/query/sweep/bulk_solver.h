#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "core/query/sweep/cell_solver.h"
#include "core/query/sweep/row_evaluator.h"
#include "core/query/sweep/worker.h"

namespace zermelo {

// Works out many cells at once, where nothing about them is unusual. Not thread-safe.
class BulkSolver {
 public:
  // All must outlive it. `cell_budget` is that of `cells`.
  BulkSolver(const WorkerContext& shared, Cursor& cursor, CellSolver& cells, Budget& cell_budget);

  // Gives some cells from the cursor's on, and moves the cursor to the last of them. Null means
  // that its cell must be given to the CellSolver. Either way, the next call is for the next cell,
  // or for another run. Throws Error only if the sweep is stopped.
  const Stretch* Solve();

  // REQUIRES: the latest stretch has a value to show.
  Datum Shown(const Stretch& stretch) const;

 private:
  using Clock = std::chrono::steady_clock;

  bool SolveBatch();
  bool Compile();
  void ListRows();
  std::optional<CellRow> RowAtScout(int64_t most_cells);
  void PrepareRows();
  void Resize(uint64_t cells, Clock::duration spent);

  const WorkerContext& shared_;
  Cursor& cursor_;
  CellSolver& cells_;
  Budget& cell_budget_;
  RowLayout layout_;
  std::optional<Budget> lookahead_budget_;
  std::optional<Cursor> lookahead_;  // Goes ahead of the cursor.

  uint64_t run_ = 0;
  uint64_t wait_ = 0;       // Cells to leave to the CellSolver before the next batch.
  uint64_t next_wait_ = 0;  // If that batch fails.
  int64_t batch_cells_ = 0;
  uint64_t refused_ = 0;  // In this run.

  std::optional<RowEvaluator> evaluator_;
  uint64_t compiled_with_ = 0;  // A CellSolver::instance_number.
  Offsets compiled_at_;

  std::vector<CellRow> rows_;
  std::vector<Stretch> stretches_;
  size_t next_stretch_ = 0;
};

}  // namespace zermelo
