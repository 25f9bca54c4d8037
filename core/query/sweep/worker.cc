#include "core/query/sweep/worker.h"

#include <fmt/core.h>

#include <exception>
#include <utility>

#include "core/query/sweep/cell_solver.h"

namespace zermelo {
namespace {

class Worker {
 public:
  explicit Worker(const Crew& crew)
      : crew_(crew),
        progress_(&crew.budget.progress()),
        budget_({.time = crew.cell_time,
                 .memory_bytes = crew.budget.memory().limit(),
                 .threads = crew.threads_per_cell,
                 .cancel = crew.budget.stopped(),
                 .shared_memory = &crew.budget.memory(),
                 .progress = &progress_}),
        cursor_(crew.plan.grid, crew.budget, budget_),
        solver_(crew.plan, cursor_, crew.workshop, budget_) {}

  // Returns false if there is nothing to do after this run. Runs must be asked for in order.
  bool Do(uint64_t run) {
    try {
      if (cursor_.run() == 0) has_cell_ = cursor_.NextAfter(crew_.piece.after);
      while (IsInPiece() && cursor_.run() < run) has_cell_ = cursor_.NextRun();
      for (; IsInPiece() && cursor_.run() == run; has_cell_ = cursor_.Next()) {
        if (!pacer_.GoesOn(cursor_)) break;
        DoCell(run);
      }
      const bool is_finished = !has_cell_ || cursor_.run() != run;
      solver_.Leave(!is_finished || crew_.plan.grid.parameters_recur());
      if (!HandOver(run)) crew_.relay.AwaitRoom(run);
      return is_finished && IsInPiece();
    } catch (const Error& error) {
      HandOver(run);
      if (error.ran_out() || cursor_.Where().empty()) throw;
      throw Error(error.reason(), fmt::format("at {}: {}", cursor_.Where(), error.what()));
    }
  }

 private:
  bool IsInPiece() const { return has_cell_ && !cursor_.IsPast(crew_.piece.through); }

  void DoCell(uint64_t run) {
    using Kind = CellSolver::Outcome::Kind;
    const auto [kind, value] = solver_.Solve();
    const SweepPlan& plan = crew_.plan;
    ++saved_.passed;
    if (kind == Kind::kKept) ++saved_.count;
    if (kind == Kind::kUnknown) ++saved_.unknown;
    if (kind == Kind::kKept && plan.has_sum) saved_.sum += value.number;
    std::optional<SweepCell> row;
    if (plan.has_rows && kind != Kind::kDropped) {
      row = {cursor_.At(), kind == Kind::kKept ? std::optional(value.ToString()) : std::nullopt};
    }
    if (!row && crew_.relay.takes() == takes_) return;
    fraction_ = cursor_.fraction();
    if (HandOver(run, std::move(row))) return;
    solver_.Leave(true);  // The run that this one waits for may need the workbench.
    crew_.relay.AwaitRoom(run);
  }

  // Returns whether the relay has room for more.
  bool HandOver(uint64_t run, std::optional<SweepCell> row = {}) {
    takes_ = crew_.relay.takes();
    saved_.symmetry = solver_.symmetry();
    saved_.probable_primes = budget_.probable_primes();
    return crew_.relay.Add(run, std::exchange(saved_, {}), std::move(row), fraction_);
  }

  const Crew& crew_;
  Progress progress_;
  Budget budget_;
  Cursor cursor_;
  CellSolver solver_;
  Pacer pacer_ = crew_.pacer;
  bool has_cell_ = true;
  SweepTally saved_;  // Not yet handed over.
  uint64_t takes_ = 0;
  double fraction_ = 0;
};

}  // namespace

void WorkOnSweep(const Crew& crew) {
  uint64_t run = crew.relay.Claim();
  std::exception_ptr failure;
  try {
    for (Worker worker(crew); worker.Do(run); run = crew.relay.Claim()) crew.relay.Finish(run);
  } catch (...) {
    failure = std::current_exception();
  }
  crew.relay.EndSweep(run, failure);
}

}  // namespace zermelo
