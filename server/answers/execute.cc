#include "server/answers/execute.h"

#include <chrono>
#include <utility>

#include "core/base/error.h"
#include "core/query/analyze.h"
#include "core/query/build_table.h"
#include "core/query/piece_execution.h"
#include "proto/wire/selection.h"
#include "proto/wire/serialize.h"
#include "server/answers/best_effort.h"
#include "server/answers/convert.h"
#include "server/answers/failure.h"
#include "server/answers/legal_moves.h"
#include "server/answers/positions.h"
#include "server/answers/sweep.h"
#include "server/answers/verbs.h"

namespace zermelo::server {
namespace {

v1::Result AnswerVerb(const v1::Query& query, Budget& budget, SolverCache& cache, RowSink emit,
                      const Deadline& deadline, PieceExecutor* executor = nullptr) {
  QueryContext context(FromProto(query), budget, &cache);
  v1::Result result = AnswerAboutPosition(query, context, emit, executor);
  DescribeMoves(query, context, deadline.at, result);
  return result;
}

// Moves that are judged apart share no table, so an analysis is spread only if it is too large for
// this machine, or proves long while more workers are idle than it has threads here.
v1::Result AnswerAnalysis(const v1::Query& query, Budget& budget, SolverCache& cache, RowSink emit,
                          const Deadline& deadline, PieceExecutor& executor) {
  const bool may_pay = [&] {
    QueryContext context(FromProto(query), budget, &cache);
    return MovesAreIndependent(context);
  }();
  if (!may_pay) return AnswerVerb(query, budget, cache, emit, deadline);
  budget.progress().SetPhase("solving");
  std::optional<std::chrono::nanoseconds> patience;
  if (executor.CountIdleWorkers() > budget.threads()) patience = std::chrono::seconds(1);
  bool may_fit_here = false;
  try {
    Progress unseen(&budget.progress());
    Budget here(
        budget,
        {.time = patience, .cancel = budget.stopped(), .progress = patience ? &unseen : nullptr});
    return AnswerVerb(query, here, cache, emit, deadline);
  } catch (const Error& error) {
    if (!error.ran_out()) throw;
    may_fit_here = error.reason() != Reason::kOutOfMemory;
  }
  budget.Poll();
  try {
    return AnswerVerb(query, budget, cache, emit, deadline, &executor);
  } catch (...) {
    const bool workers_are_too_small =
        FailureOfCurrentException().reason == v1::ERROR_REASON_OUT_OF_MEMORY;
    if (!workers_are_too_small || !may_fit_here) throw;
  }
  return AnswerVerb(query, budget, cache, emit, deadline);
}

}  // namespace

v1::Result Execute(const v1::Query& query, Budget& budget, SolverCache& cache, RowSink emit,
                   const Deadline& deadline, const SweepCheckpointing& checkpointing,
                   PieceExecutor* executor) {
  const auto start = std::chrono::steady_clock::now();
  Progress& progress = budget.progress();
  progress.CopyEngine(checkpointing.done.engine());
  if (checkpointing.done.native()) progress.NoteNative();
  const auto set_cost = [&](auto& message) {
    const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start;
    message.set_seconds(checkpointing.done.seconds() + spent.count());
    message.set_visited(checkpointing.done.visited() + progress.positions());
    message.set_engine(progress.engine_or_none());
    message.set_native(progress.native());
  };
  const auto pass_on = [&](v1::SweepCheckpoint checkpoint) {
    set_cost(checkpoint);
    if (checkpointing.on_checkpoint) checkpointing.on_checkpoint(std::move(checkpoint));
  };
  const auto complete = [&](v1::Result result) {
    for (const std::string& warning : progress.warnings()) {
      result.mutable_subject()->add_notes(wire::ValidUtf8(warning));
    }
    result.set_probable_primes(budget.probable_primes());
    set_cost(result);
    return result;
  };
  v1::Result result;
  if (query.best_effort()) {
    result = AnswerWithBestEffort(query, budget, cache, deadline.at, [&](v1::Result so_far) {
      if (deadline.offer) deadline.offer(complete(std::move(so_far)));
    });
  } else if (query.has_sweep()) {
    result = AnswerSweep(query, budget, emit, checkpointing, pass_on, executor);
  } else if (query.has_positions()) {
    result = AnswerPositions(query, budget, emit);
  } else if (query.has_analyze() && executor != nullptr) {
    result = AnswerAnalysis(query, budget, cache, emit, deadline, *executor);
  } else {
    result = AnswerVerb(query, budget, cache, emit, deadline);
  }
  return complete(std::move(result));
}

void CheckQuery(const v1::Query& query, Budget& budget, SolverCache& cache) {
  CheckBestEffort(query);
  if (query.has_sweep()) {
    CheckSweep(query, budget);
  } else {
    const QueryContext context(FromProto(query), budget, &cache);
  }
  if (query.has_positions()) CheckPositions(query, budget);
  if (query.has_build_table()) RequireTableStore(budget);
}

bool GivesRows(const v1::Query& query) {
  return query.has_lines() || (query.has_sweep() && wire::AsksForRows(query.sweep())) ||
         (query.has_positions() && wire::AsksForRows(query.positions()));
}

std::string SharingKey(const v1::Query& query) {
  if (GivesRows(query) || query.best_effort()) return "";
  if (!query.has_budget()) return wire::SerializeInOrder(query);
  v1::Query timeless = query;
  timeless.mutable_budget()->clear_time_limit();
  if (timeless.budget().ByteSizeLong() == 0) timeless.clear_budget();
  return wire::SerializeInOrder(timeless);
}

}  // namespace zermelo::server
