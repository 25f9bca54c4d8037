#include "core/query/sweep.h"

#include <fmt/core.h>

#include <algorithm>
#include <stop_token>
#include <thread>

#include "absl/cleanup/cleanup.h"
#include "core/query/sweep/cursor.h"
#include "core/query/sweep/period.h"
#include "core/query/sweep/worker.h"

namespace zermelo {
namespace {

Resumption ResumeAfter(uint64_t cells, const Grid& grid, Budget& budget) {
  Resumption resumption;
  for (Cursor cursor(grid, budget); cells > 0 && cursor.Next(); --cells) {
    resumption = {cursor.run(), cursor.run() == resumption.run ? resumption.cells_done + 1 : 1};
  }
  return resumption;
}

// One for each thread, or for each run if there are fewer.
int WorkersFor(const Grid& grid, Budget& budget) {
  Cursor cursor(grid, budget);
  int runs = 0;
  try {
    while (runs < budget.threads() && cursor.NextRun()) ++runs;
  } catch (const Error& error) {
    if (error.ran_out()) throw;  // A worker will meet any other, after the cells before it.
  }
  return std::max(runs, 1);
}

// Runs the workers, and gives `take` what they find, in order.
void Gather(const SweepPlan& plan, const SweepOptions& options, Budget& budget,
            absl::FunctionRef<void(const Relay::Batch&)> take) {
  std::stop_source stop;
  Budget shared({.memory_bytes = budget.memory_left(),
                 .threads = budget.threads(),
                 .cancel = stop.get_token(),
                 .shared_memory = &budget.memory(),
                 .progress = &budget.progress()});
  const std::stop_callback follow(budget.stopped(), [&] { stop.request_stop(); });
  Workshop workshop(plan.definition, shared);
  const Resumption resumption = ResumeAfter(options.done.passed, plan.grid, budget);
  Relay relay(resumption.run, stop.get_token());
  const int count = WorkersFor(plan.grid, budget);
  const Crew crew = {
      plan, workshop, relay, shared, options.cell_time, budget.threads() / count, resumption};

  std::vector<std::jthread> workers;
  const absl::Cleanup stop_workers = [&] { stop.request_stop(); };
  workers.reserve(count);
  for (int i = 0; i < count; ++i) workers.emplace_back(WorkOnSweep, std::cref(crew));
  for (Relay::Batch batch; !batch.is_last;) {
    batch = relay.Take();
    take(batch);
    budget.Poll();
    if (batch.failure) std::rethrow_exception(batch.failure);
  }
  if (shared.probable_primes()) budget.NoteProbablePrime();  // From the end of a range.
}

// Says so if the settings give no table, which is most likely a slip.
void NoteShape(const SweepHeading& heading, SweepSummary& summary) {
  if (heading.ranges.empty()) {
    summary.notes.emplace_back("No setting is a range, such as 1..5, so there is only one cell.");
  }
  for (const SweepHeading::Range& range : heading.ranges) {
    if (summary.tally.passed > 0 || !range.first || *range.first <= *range.last) continue;
    summary.notes.push_back(
        fmt::format("The range of {} is empty: it ends below its start.", range.name));
  }
}

}  // namespace

SweepSummary Sweep(const Setup& setup, const SweepOptions& options, Budget& budget,
                   SweepSink& sink) {
  if (options.cell_time && options.cell_time->count() <= 0) {
    throw Error(Reason::kBadRequest, "the time limit of a cell must be positive");
  }
  const SweepPlan plan(setup, options, budget);
  SweepHeading heading = {Cursor(plan.grid, budget).Peek(), plan.value_text};
  if (plan.has_rows) {
    heading.type = plan.is_time ? "decimal" : plan.value->type().ToString();
    sink.OnHeading(heading);
  }

  const bool seeks_period = plan.has_rows && !plan.where && heading.ranges.size() == 1;
  PeriodFinder periods(budget);
  if (seeks_period) {
    for (const std::string& value : options.earlier_values) periods.Add(value);
  }
  SweepSummary summary = {.title = plan.definition->outline().title, .tally = options.done};
  budget.progress().SetPhase("sweeping");
  Gather(plan, options, budget, [&](const Relay::Batch& batch) {
    if (batch.tally.passed == 0) return;
    for (const SweepCell& cell : batch.rows) {
      sink.OnCell(cell);
      if (seeks_period && cell.value) periods.Add(*cell.value);
    }
    AddTo(summary.tally, batch.tally);
    sink.OnTally(summary.tally);
    budget.progress().SetFraction(batch.fraction);
  });

  if (summary.tally.probable_primes) budget.NoteProbablePrime();
  if (plan.has_sum) summary.sum = plan.Format(Datum::Int(summary.tally.sum));
  NoteShape(heading, summary);
  const std::optional<PeriodFinder::Period> period = periods.Find();
  if (periods.overflowed()) {
    summary.notes.emplace_back("There are too many values to look for a period in.");
  }
  if (period && summary.tally.unknown == 0) {
    summary.period = period->length;
    summary.periodic_from = *heading.ranges[0].first + static_cast<int64_t>(period->start);
  }
  return summary;
}

}  // namespace zermelo
