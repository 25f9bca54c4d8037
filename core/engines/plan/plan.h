#pragma once

#include <array>
#include <memory>
#include <optional>
#include <span>

#include "core/engines/grundy/grundy.h"
#include "core/engines/heaps/heap_values.h"
#include "core/engines/periodic/periodic_values.h"
#include "core/engines/plan/fill_plan.h"
#include "core/engines/plan/widening_plan.h"
#include "core/engines/sums/partisan_theory.h"

namespace zermelo {

// Chooses the engines for one game, and keeps them with all that they learn. Not thread-safe.
//
//     the game's own solver, if it has one
//     one large heap, from which fixed amounts are taken: its period
//     a sum of the catalogue's heaps: their Grundy values, by the sparse-space method or a period
//     another sum: the values of its parts, by turns with a search
//     otherwise: alpha-beta, and retrograde analysis if that meets a cycle
//
// Each of the general ones gives way to an array where that is quicker: see fill_plan.cc and
// cycle_solver.cc. A widening search works beside the last: see widening_plan.cc. The choices go by
// counts of work and a seeded sample, so a run can be repeated.
class Plan {
 public:
  // `game` and `budget` must outlive it.
  Plan(const Game& game, Budget& budget,
       const PlanOptions& options = PlanOptions::FromEnvironment());
  Plan(const Plan&) = delete;
  Plan& operator=(const Plan&) = delete;

  Solver& solver(Goal goal);
  WideningPlan& widening(Goal goal);
  // The game must have Traits::last_move_wins.
  GrundyTable& grundy();
  // The last move must win.
  PartisanTheory& partisan();

  // These are hints. See PlanHints.
  void Expect(ExpectedStarts starts);
  void Share(std::shared_ptr<SharedLayouts> shared_layouts) {
    hints_.shared_layouts = std::move(shared_layouts);
  }
  void KeepQuestionsApart() { hints_.are_apart = true; }

  // Null unless an array suits the starts that are expected. `base` is one of them. It must not
  // outlive this.
  std::unique_ptr<RowReader> NewRowReader(Measure measure, PositionView base,
                                          std::span<const FieldInt> fields);

 private:
  FillPlan& fill(Measure measure);
  std::unique_ptr<Solver> NewSolverOfSums();
  bool AddGrundyWork(PositionView root, size_t words, size_t moves);
  std::optional<Value> FindGrundy(PositionView part);

  const Game& game_;
  Traits traits_;
  Budget& budget_;
  PlanOptions options_;
  PlanHints hints_;
  std::array<std::unique_ptr<FillPlan>, kMeasures> fills_;
  PeriodicValues periodic_grundy_;
  WorkLimit work_;  // Of the values of parts.
  std::optional<HeapValues> heaps_;
  std::unique_ptr<GrundyTable> grundy_;
  std::unique_ptr<PartisanTheory> partisan_;
  std::unique_ptr<SumTheory> misere_;
  std::array<std::unique_ptr<WideningPlan>, 2> widenings_;
  std::array<std::unique_ptr<Solver>, 2> solvers_;
};

}  // namespace zermelo
