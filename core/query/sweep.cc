#include "core/query/sweep.h"

#include <fmt/core.h>

#include "core/query/spread.h"
#include "core/query/sweep/cursor.h"
#include "core/query/sweep/cutter.h"
#include "core/query/sweep/gatherer.h"
#include "core/query/sweep/period.h"

namespace zermelo {
namespace {

Mark MarkAfter(uint64_t cells, const Grid& grid, Budget& budget) {
  if (cells == 0) return {};
  Cursor cursor(grid, budget);
  return cursor.Skip(cells) ? cursor.MarkAfter(grid.ranges().size()) : Piece().through;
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

SweepSummary Sweep(const Setup& setup, const SweepOptions& options, Budget& budget, SweepSink& sink,
                   Farm* farm) {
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
  const auto take = [&](const auto& batch) {
    if (batch.tally.probable_primes) budget.NoteProbablePrime();
    if (batch.tally.passed == 0) return;
    for (const SweepCell& cell : batch.rows) {
      sink.OnCell(cell);
      if (seeks_period && cell.value) periods.Add(*cell.value);
    }
    AddTo(summary.tally, batch.tally);
    sink.OnTally(summary.tally);
    budget.progress().SetFraction(batch.fraction);
  };
  const Mark done = MarkAfter(options.done.passed, plan.grid, budget);
  if (farm != nullptr) {
    SweepCutter cutter(plan.grid, budget);
    farm->Gather(cutter, done, budget, take);
  } else {
    Gatherer(plan, options.cell_time, budget).Gather({.after = done}, nullptr, take);
  }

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
