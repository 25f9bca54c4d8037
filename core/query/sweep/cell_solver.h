#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <span>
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
    Datum group;  // Likewise for --by.
  };

  // All must outlive it. `budget` is its own, and its clock is restarted for each cell. No cell
  // past `through` will be asked for.
  CellSolver(const SweepPlan& plan, Cursor& cursor, const Mark& through, InstancePool& instances,
             Budget& budget);

  // Throws Error, but not for running out of time or memory, or for UNKNOWN.
  Outcome Solve();

  // Of all its cells so far. One at which `canonical` fails its check is given as unknown.
  const SymmetryStatus& symmetry() const { return symmetry_; }

  // Gives the instance up, as it must before the parameters change or this thread waits.
  void Leave(bool keep_instance);

  // The rest lets a BulkSolver share the instance.

  // Null until a cell has needed it.
  const GameInstance* instance() const { return handle_ ? &handle_->instance() : nullptr; }
  // Is 0 while there is none, and different each time that one is taken.
  uint64_t instance_number() const { return handle_ ? instances_taken_ : 0; }
  // For starts that differ from the cursor's in these fields. It is null if no array suits, and
  // lasts until the instance is given up. Throws Error. REQUIRES: instance().
  RowReader* OpenReader(Measure measure, std::span<const FieldInt> fields);
  void CloseReaders() { readers_.clear(); }
  // Brings symmetry() up to date.
  bool HasFailedCheck();

 private:
  Outcome Attempt();
  void Expect();
  void BeginCheck(SymmetryCheck& check, PositionView root, SymmetryCheck::Effort most);
  bool CheckExpected(SymmetryCheck& check);
  const Datum& Lookup(size_t variable);
  const Datum& ResultOf(size_t index);
  std::chrono::steady_clock::time_point Now() const;
  GameInstance& Instance();
  const Position& Start();
  Walk& Walked();

  const SweepPlan& plan_;
  Cursor& cursor_;
  const Mark& through_;
  InstancePool& instances_;
  Budget& budget_;
  std::optional<Evaluator> where_;
  std::optional<Evaluator> value_;
  std::optional<Evaluator> by_;

  std::shared_ptr<SharedLayouts> shared_layouts_ = std::make_shared<SharedLayouts>();
  Datum looked_up_;
  SymmetryStatus symmetry_;
  ProofBackoff proof_backoff_;
  bool alone_ = false;
  std::optional<InstancePool::Handle> handle_;
  uint64_t instances_taken_ = 0;
  std::optional<Walk> walk_;
  std::vector<std::unique_ptr<RowReader>> readers_;

  // Of this run.
  uint64_t expected_run_ = 0;
  ExpectedStarts expected_;
  bool has_checked_expected_ = false;

  // Of this cell.
  std::optional<Position> start_;
  bool is_walked_ = false;
  std::vector<std::optional<Datum>> results_;
  std::chrono::steady_clock::duration spent_{};
  uint64_t visited_ = 0;
};

}  // namespace zermelo
