#include "core/query/sweep/worker.h"

#include <fmt/core.h>

#include <exception>
#include <utility>

#include "core/query/sweep/bulk_solver.h"
#include "core/query/sweep/cell_solver.h"

namespace zermelo {
namespace {

class Worker {
 public:
  explicit Worker(const WorkerContext& shared)
      : shared_(shared),
        progress_(&shared.budget.progress()),
        budget_(shared.budget, {.time = shared.cell_time,
                                .threads = shared.threads_per_cell,
                                .cancel = shared.budget.stopped(),
                                .progress = &progress_}),
        cursor_(shared.plan.grid, shared.budget, budget_),
        solver_(shared.plan, cursor_, shared.piece.through, shared.instances, budget_),
        bulk_(shared, cursor_, solver_, budget_) {}

  // Returns false if there is nothing to do after this run. Runs must be asked for in order.
  bool Do(uint64_t run) {
    try {
      if (cursor_.run() == 0) has_cell_ = cursor_.NextAfter(shared_.piece.after);
      while (IsInPiece() && cursor_.run() < run) has_cell_ = cursor_.NextRun();
      for (; IsInPiece() && cursor_.run() == run; has_cell_ = cursor_.Next()) {
        if (!split_policy_.ShouldContinue(cursor_)) break;
        const Stretch* stretch = bulk_.Solve();
        PassOn(run, stretch != nullptr ? AddStretch(*stretch) : AddCell());
      }
      const bool is_finished = !has_cell_ || cursor_.run() != run;
      solver_.Leave(!is_finished || shared_.plan.grid.parameters_recur());
      if (!HandOver(run)) shared_.buffer.AwaitRoom(run);
      return is_finished && IsInPiece();
    } catch (const Error& error) {
      HandOver(run);
      if (error.ran_out() || cursor_.Where().empty()) throw;
      throw Error(error.reason(), fmt::format("at {}: {}", cursor_.Where(), error.what()));
    }
  }

 private:
  bool IsInPiece() const { return has_cell_ && !cursor_.IsPast(shared_.piece.through); }

  // Each of these two adds to the tally, and gives the row of the cursor's cell if it has one.
  std::optional<SweepCell> AddStretch(const Stretch& stretch) {
    split_policy_.NoteCells(stretch.passed);
    saved_.passed += stretch.passed;
    saved_.count += stretch.count;
    if (shared_.plan.has_sum) saved_.sum += stretch.sum;
    if (!stretch.shown) return std::nullopt;
    const SweepPlan& plan = shared_.plan;
    if (plan.has_rows) return SweepCell{cursor_.At(), bulk_.Shown(stretch).ToString()};
    plan.by ? saved_.by.Add(bulk_.Shown(stretch), 0) : Compare(*stretch.shown);
    return std::nullopt;
  }

  std::optional<SweepCell> AddCell() {
    using Kind = CellSolver::Outcome::Kind;
    const auto [kind, value, group] = solver_.Solve();
    const SweepPlan& plan = shared_.plan;
    ++saved_.passed;

    if (kind == Kind::kUnknown) ++saved_.unknown;
    if (kind == Kind::kKept) {
      const Integer number = plan.value && !plan.has_rows ? plan.NumberOf(value) : 0;
      ++saved_.count;
      if (plan.has_sum) saved_.sum += number;
      if (plan.extreme != 0) Compare(number);
      if (plan.by) saved_.by.Add(group, number);
    }
    if (!plan.has_rows || kind == Kind::kDropped) return std::nullopt;
    return SweepCell{cursor_.At(),
                     kind == Kind::kKept ? std::optional(value.ToResult()) : std::nullopt};
  }

  // With the value of the cursor's cell, for --max or --min.
  void Compare(const Integer& value) {
    const Integer key = shared_.plan.extreme > 0 ? value : -value;
    if (!saved_.best || key > saved_.best->value) saved_.best = {key, cursor_.At()};
  }

  void PassOn(uint64_t run, std::optional<SweepCell> row) {
    if (!row && shared_.buffer.takes() == takes_) return;
    fraction_ = cursor_.fraction();
    if (HandOver(run, std::move(row))) return;
    solver_.Leave(true);  // The run that this one waits for may need the instance.
    shared_.buffer.AwaitRoom(run);
  }

  // Returns whether the reorder buffer has room for more.
  bool HandOver(uint64_t run, std::optional<SweepCell> row = {}) {
    takes_ = shared_.buffer.takes();
    saved_.symmetry = solver_.symmetry();
    saved_.probable_primes = budget_.probable_primes();
    return shared_.buffer.Add(run, std::exchange(saved_, {}), std::move(row), fraction_);
  }

  const WorkerContext& shared_;
  Progress progress_;
  Budget budget_;
  Cursor cursor_;
  CellSolver solver_;
  BulkSolver bulk_;
  SplitPolicy split_policy_ = shared_.split_policy;
  bool has_cell_ = true;
  SweepTally saved_;  // Not yet handed over.
  uint64_t takes_ = 0;
  double fraction_ = 0;
};

}  // namespace

void WorkOnSweep(const WorkerContext& shared) {
  uint64_t run = shared.buffer.Claim();
  std::exception_ptr failure;
  try {
    for (Worker worker(shared); worker.Do(run); run = shared.buffer.Claim())
      shared.buffer.Finish(run);
  } catch (...) {
    failure = std::current_exception();
  }
  shared.buffer.EndSweep(run, failure);
}

}  // namespace zermelo
