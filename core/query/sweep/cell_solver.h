#pragma once

#include <chrono>
#include <optional>
#include <vector>

#include "core/query/sweep/cursor.h"
#include "core/query/sweep/instance_pool.h"
#include "core/query/sweep/plan.h"
#include "core/query/symmetry/proof_backoff.h"

namespace zermelo {

// Works out the cell that a cursor is at. The game is set up, and the position solved, only when an
// expression reaches a name that needs it. Not thread-safe.
class CellSolver {
 public:
  struct Outcome {
    enum class Kind { kDropped, kKept, kUnknown };

    Kind kind = Kind::kDropped;
    Datum value;  // If it is kept, and the plan has a value.
  };

  // All must outlive it. `budget` is its own, and its clock is restarted for each cell.
  CellSolver(const SweepPlan& plan, Cursor& cursor, InstancePool& instances, Budget& budget);

  // Throws Error, but not for running out of time or memory.
  Outcome Solve();

  // Of all its cells so far. One at which `canonical` fails its check is given as unknown.
  const SymmetryStatus& symmetry() const { return symmetry_; }

  // Gives the instance up, as it must before the parameters change or this thread waits.
  void Leave(bool keep_instance);

 private:
  Outcome Attempt();
  void BeginCheck(SymmetryCheck& check);
  bool HasFailedCheck();
  const Datum& Lookup(size_t variable);
  const Datum& ResultOf(size_t index);
  std::chrono::steady_clock::time_point Now() const;
  GameInstance& Instance();
  const Position& Start();
  Walk& Walked();

  const SweepPlan& plan_;
  Cursor& cursor_;
  InstancePool& instances_;
  Budget& budget_;
  std::optional<Evaluator> where_;
  std::optional<Evaluator> value_;

  Datum looked_up_;
  SymmetryStatus symmetry_;
  ProofBackoff proof_backoff_;
  bool alone_ = false;
  std::optional<InstancePool::Handle> handle_;
  std::optional<Walk> walk_;

  // Of this cell.
  std::optional<Position> start_;
  bool is_walked_ = false;
  std::vector<std::optional<Datum>> results_;
  std::chrono::steady_clock::duration spent_{};
  uint64_t visited_ = 0;
};

}  // namespace zermelo
