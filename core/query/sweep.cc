#include "core/query/sweep.h"

#include <fmt/core.h>

#include <utility>

#include "core/query/piece_execution.h"
#include "core/query/sweep/cursor.h"
#include "core/query/sweep/fixed_settings.h"
#include "core/query/sweep/local_sweeper.h"
#include "core/query/sweep/ordered_output.h"
#include "core/query/sweep/proved_period.h"
#include "core/query/sweep/splitter.h"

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

void NotePeriod(PeriodFinder& periods, const SweepHeading& heading, SweepSummary& summary) {
  const std::optional<PeriodFinder::Period> period = periods.Find();
  if (periods.overflowed()) {
    summary.notes.emplace_back("There are too many values to look for a period in.");
  } else if (summary.tally.unknown > 0) {
    summary.notes.emplace_back("No period was looked for, since some values are unknown.");
  } else if (period) {
    summary.period = period->length;
    summary.periodic_from = *heading.ranges[0].first + static_cast<int64_t>(period->start);
  } else if (summary.tally.count > 0) {
    summary.notes.emplace_back("No period was found in these values.");
  }
}

int64_t HeapsUpTo(const Integer& last) {
  return std::clamp<Integer>(last, 0, INT32_MAX).small() + 1;
}

// Whether what was observed goes on for ever. A proof takes about twice the values that show the
// period. The cells have been given, so a proof that does not fit the limits is no failure.
bool IsProved(const SweepPlan& plan, const SweepSummary& summary, Budget& budget) {
  const Integer shown = *summary.periodic_from + static_cast<int64_t>(*summary.period);
  try {
    const auto proved = ProvePeriod(plan, HeapsUpTo(shown + shown + shown), budget);
    return proved && std::cmp_equal(proved->length, *summary.period) &&
           proved->from == summary.periodic_from;
  } catch (const Error& error) {
    if (!error.ran_out() && error.reason() != Reason::kLimitPassed) throw;
    return false;
  }
}

// Solves the cells that `output` has not had.
void SolveRest(const SweepPlan& plan, const SweepOptions& options, PieceExecutor* executor,
               OrderedOutput& output, Budget& budget) {
  const auto take = [&](auto batch) {
    output.Add(std::move(batch.rows), batch.tally, batch.fraction);
  };
  const Mark done = MarkAfter(output.tally().passed, plan.grid, budget);
  try {
    if (executor != nullptr) {
      SweepSplitter splitter(plan.grid, budget);
      executor->Gather(splitter, done, budget, take);
    } else {
      LocalSweeper(plan, options.cell_time, budget).Gather({.after = done}, nullptr, take);
    }
  } catch (...) {
    output.Flush();  // A failure comes after the cells before it.
    throw;
  }
  output.Flush();
}

// Solves again the cells that `output` has had, which rested on `canonical`.
void Confirm(const SweepPlan& plan, const SweepOptions& options, OrderedOutput& output,
             Budget& budget) {
  SweepTally tally = {.symmetry = {.failure = plan.symmetry_failure}};
  const Piece given = {.through = MarkAfter(output.tally().passed, plan.grid, budget)};
  LocalSweeper(plan, options.cell_time, budget)
      .Gather(given, nullptr, [&](const ReorderBuffer::Batch& batch) {
        for (const SweepCell& row : batch.rows) OrderedOutput::AddToDigest(row, tally.rows);
        AddTo(tally, batch.tally);
      });
  tally.rows.RequireSame(output.tally().rows, plan.symmetry_failure);
  output.Amend(tally);
}

void SolveAll(SweepPlan& plan, const SweepOptions& options, PieceExecutor* executor,
              OrderedOutput& output, Budget& budget) {
  if (output.tally().symmetry.failure.empty()) {
    try {
      SolveRest(plan, options, executor, output, budget);
      return;
    } catch (const Asymmetry& asymmetry) {
      SweepTally tally = output.tally();
      // Even cells at which it was proved have counted merged positions.
      tally.symmetry = {.sampled = tally.passed > 0, .failure = asymmetry.what()};
      output.Amend(tally);
    }
  }
  plan.symmetry_failure = output.tally().symmetry.failure;
  if (output.tally().symmetry.sampled) Confirm(plan, options, output, budget);
  SolveRest(plan, options, /*executor=*/nullptr, output,
            budget);  // Its workers would use `canonical`.
}

// A range that cannot be worked out counts as having cells.
bool HasCellsAfter(const std::vector<Integer>& at, const Grid& grid, Budget& budget) {
  if (at.empty()) return false;
  Cursor cursor(grid, budget);
  Offsets offsets;
  try {
    cursor.Next();
    for (const Integer& value : at) {
      offsets.push_back(0);
      cursor.Seek(offsets);
      offsets.back() = (value - cursor.ValueOf(grid.ranges()[offsets.size() - 1]).number).small();
    }
    cursor.Seek(offsets);
    return cursor.Next();
  } catch (const Error& error) {
    if (error.ran_out()) throw;
    return true;
  }
}

SweepSummary SweepCells(SweepPlan& plan, const SweepOptions& options, Budget& budget,
                        SweepSink& sink, PieceExecutor* executor) {
  SweepHeading heading = {Cursor(plan.grid, budget).Peek(), plan.value_text};
  if (plan.has_rows) {
    heading.type = plan.value->type().ToString();
    sink.OnHeading(heading);
  }

  const bool seeks_period = plan.has_rows && !plan.where && heading.ranges.size() == 1;
  const Outline& outline = plan.definition->outline();
  OrderedOutput output(options, seeks_period, outline.has_unproved_symmetry, sink, budget);
  budget.progress().SetPhase("sweeping");

  try {
    if (!options.done.truncated) SolveAll(plan, options, executor, output, budget);
  } catch (const OrderedOutput::LimitReached& last) {
    SweepTally whole = output.tally();
    whole.truncated = HasCellsAfter(last.at, plan.grid, budget);
    output.Amend(whole);
  }

  const SweepTally& tally = output.tally();
  SweepSummary summary = {
      plan.Report(tally.sum, tally.best ? &tally.best->value : nullptr, tally.by),
      outline.title,
      outline.scored,
      {},
      tally};

  for (size_t i = 0; tally.best && i < heading.ranges.size(); ++i)
    summary.witness.emplace_back(heading.ranges[i].name, tally.best->at[i]);
  if (tally.probable_primes) budget.NoteProbablePrime();
  NoteShape(heading, summary);
  if (seeks_period) NotePeriod(output.periods(), heading, summary);
  if (const auto note = summary.tally.symmetry.Note()) summary.notes.push_back(*note);
  return summary;
}

class NoRows final : public SweepSink {
 public:
  void OnHeading(const SweepHeading& /*heading*/) override {}
  void OnCell(const SweepCell& /*cell*/) override {}
};

SweepSummary SweepForPeriod(SweepPlan& plan, const SweepOptions& options, Budget& budget,
                            PieceExecutor* executor) {
  const SweepHeading::Range range = Cursor(plan.grid, budget).Peek().at(0);
  if (range.first <= range.last) {
    if (const auto proved = ProvePeriod(plan, HeapsUpTo(*range.last), budget)) {
      const Outline& outline = plan.definition->outline();
      SweepSummary summary = {{}, outline.title, outline.scored};
      summary.period = proved->length;
      summary.periodic_from = proved->from;
      summary.period_proved = true;
      return summary;
    }
  }
  NoRows sink;
  SweepSummary summary =
      SweepCells(plan, {.limit = PeriodFinder::kMostValues, .cell_time = options.cell_time}, budget,
                 sink, executor);
  if (summary.tally.truncated.value_or(false)) {
    summary.notes.emplace_back(
        "A period that is not proved is looked for only in the first million cells.");
  }
  return summary;
}

}  // namespace

SweepSummary Sweep(const Setup& setup, const SweepOptions& options, Budget& budget, SweepSink& sink,
                   PieceExecutor* executor) {
  if (options.cell_time && options.cell_time->count() <= 0) {
    throw Error(Reason::kBadRequest, "the time limit of a cell must be positive");
  }
  SweepPlan plan(setup, options, budget);
  CheckFixedSettings(plan, budget);
  if (options.period) return SweepForPeriod(plan, options, budget, executor);
  SweepSummary summary = SweepCells(plan, options, budget, sink, executor);
  if (summary.period) {
    const std::string engine = budget.progress().engine();
    summary.period_proved = IsProved(plan, summary, budget);
    budget.progress().CopyEngine(engine);
  }
  return summary;
}

}  // namespace zermelo
