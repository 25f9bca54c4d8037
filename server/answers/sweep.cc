#include "server/answers/sweep.h"

#include <utility>

#include "core/query/sweep.h"
#include "core/query/sweep/fixed_settings.h"
#include "server/answers/aggregates.h"
#include "server/answers/convert.h"

namespace zermelo::server {
namespace {

using wire::ValidUtf8;

class RowMaker final : public SweepSink {
 public:
  RowMaker(RowSink emit, CheckpointSink on_checkpoint)
      : emit_(emit), on_checkpoint_(on_checkpoint) {}

  void OnHeading(const SweepHeading& heading) override {
    v1::Row row;
    v1::SweepHeading& message = *row.mutable_heading();
    for (const SweepHeading::Range& range : heading.ranges) {
      names_.push_back(ValidUtf8(range.name));
      v1::SweepRange& ends = *message.add_ranges();
      ends.set_name(names_.back());
      if (range.first) ends.set_first(range.first->ToString());
      if (range.last) ends.set_last(range.last->ToString());
    }
    message.set_value(ValidUtf8(heading.value));
    message.set_type(heading.type);
    emit_(std::move(row));
  }

  void OnCell(const SweepCell& cell) override {
    v1::Row row;
    v1::Cell& message = *row.mutable_cell();
    for (size_t i = 0; i < names_.size(); ++i) {
      (*message.mutable_at())[names_[i]] = cell.at[i].ToString();
    }
    if (cell.value) {
      message.set_value(ValidUtf8(*cell.value));
    } else {
      message.set_unknown(true);
    }
    emit_(std::move(row));
  }

  void OnTally(const SweepTally& tally) override {
    v1::SweepCheckpoint checkpoint;
    checkpoint.set_cells(tally.passed);
    checkpoint.set_count(tally.count);
    checkpoint.set_unknown_cells(tally.unknown);
    checkpoint.set_sum(tally.sum.ToString());
    checkpoint.set_probable_primes(tally.probable_primes);
    checkpoint.set_canonical_sampled(tally.symmetry.sampled);
    checkpoint.set_canonical_failure(ValidUtf8(tally.symmetry.failure));
    checkpoint.set_row_digest(tally.rows.hash);
    if (tally.best || !tally.by.groups.empty()) *checkpoint.mutable_findings() = FindingsOf(tally);
    if (tally.truncated) checkpoint.set_truncated(*tally.truncated);
    on_checkpoint_(std::move(checkpoint));
  }

 private:
  RowSink emit_;
  CheckpointSink on_checkpoint_;
  std::vector<std::string> names_;
};

}  // namespace

SweepOptions OptionsOf(const v1::SweepQuery& query) {
  SweepOptions options = SelectionOf(query);
  options.period = query.period();
  if (query.has_cell_time_limit()) options.cell_time = FromProto(query.cell_time_limit());
  return options;
}

void CheckSweep(const v1::Query& query, Budget& budget) {
  const Setup setup = FromProto(query);
  const SweepOptions options = OptionsOf(query.sweep());
  CheckFixedSettings(SweepPlan(setup, options, budget), budget);
}

v1::Result AnswerSweep(const v1::Query& query, Budget& budget, RowSink emit,
                       const SweepCheckpointing& checkpointing, CheckpointSink on_checkpoint,
                       PieceExecutor* executor) {
  SweepOptions options = OptionsOf(query.sweep());
  const v1::SweepCheckpoint& done = checkpointing.done;
  options.done = {.passed = done.cells(),
                  .count = done.count(),
                  .unknown = done.unknown_cells(),
                  .sum = Integer::Parse(done.sum()).value_or(0),
                  .probable_primes = done.probable_primes(),
                  .symmetry = {done.canonical_sampled(), done.canonical_failure()}};
  if (done.cells() > 0) options.done.rows.hash = done.row_digest();
  SetFindings(done.findings(), options.done);
  if (done.has_truncated()) options.done.truncated = done.truncated();
  options.earlier_values = checkpointing.earlier_values;
  RowMaker rows(emit, on_checkpoint);
  const SweepSummary summary = Sweep(FromProto(query), options, budget, rows, executor);
  v1::Result result;
  result.mutable_subject()->set_title(ValidUtf8(summary.title));
  for (const std::string& note : summary.notes)
    result.mutable_subject()->add_notes(ValidUtf8(note));
  result.mutable_subject()->set_scored(summary.scored);
  v1::SweepResult& message = *result.mutable_sweep();
  message.set_count(summary.tally.count);
  SetAggregates(summary, message);
  if (summary.tally.best) {
    v1::Cell& witness = *message.mutable_witness();
    witness.set_value(summary.max ? *summary.max : summary.min.value_or(""));
    for (const auto& [name, at] : summary.witness)
      (*witness.mutable_at())[ValidUtf8(name)] = at.ToString();
  }
  if (options.limit) message.set_truncated(summary.tally.truncated.value_or(false));
  if (summary.period) message.set_period(*summary.period);
  if (summary.periodic_from) message.set_periodic_from(summary.periodic_from->ToString());
  message.set_period_proved(summary.period_proved);
  message.set_incomplete(summary.tally.unknown > 0);
  message.set_unknown_cells(summary.tally.unknown);
  return result;
}

}  // namespace zermelo::server
