#include "core/query/sweep/row_evaluator.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <iterator>
#include <utility>

#include "core/base/parallel.h"

namespace zermelo {
namespace {

using rules::ColumnMachine;

constexpr int64_t kCellsInShare = 1 << 14;
constexpr size_t kMostStretches = 1 << 14;

// What a thread takes at a time: the cells from this one to the next share's.
struct Share {
  size_t row = 0;
  int64_t cell = 0;
  std::vector<Stretch> stretches;
};

std::vector<Share> CutIntoShares(std::span<const CellRow> rows) {
  std::vector<Share> shares;
  int64_t next = 0;
  for (size_t row = 0; row < rows.size(); next -= rows[row++].size) {
    for (; next < rows[row].size; next += kCellsInShare) shares.push_back({row, next});
  }
  return shares;
}

// The stretch that more cells are to be added to.
Stretch& OpenStretch(std::vector<Stretch>& stretches, bool is_refused) {
  if (stretches.empty() || stretches.back().is_refused != is_refused || stretches.back().shown) {
    stretches.push_back({.is_refused = is_refused});
  }
  return stretches.back();
}

}  // namespace

RowEvaluator::RowEvaluator(RowProgram program, const SweepPlan& plan, int threads, Budget& budget)
    : program_(std::move(program)),
      shows_(plan.has_rows || plan.by),
      extreme_(plan.extreme),
      budget_(budget),
      machines_(std::max(threads, 1)) {}

// It asks only for bounds, and bisects.
int64_t RowEvaluator::CellsToPrepare(const CellRow& row) {
  if (const auto always = program_.columns.ConstantIn(program_.reads)) {
    return *always != 0 ? row.size : 0;
  }
  ColumnMachine& machine = MachineOf(0);
  const auto may_read_from = [&](int64_t cell) {
    machine.Begin(0);
    machine.SetRising(program_.last_range, {row.first + cell, row.first + (row.size - 1)});
    for (size_t i = 0; i < row.axes.size(); ++i)
      machine.SetValue(program_.axes[i].second, row.axes[i]);
    for (const auto& [reader, column] : program_.readers) machine.SetRising(column, {});
    machine.Run();
    const rules::Interval reads = machine.bounds(program_.reads);
    return !reads.is_point() || reads.least != 0;
  };
  if (may_read_from(row.size - 1)) return row.size;
  if (!may_read_from(0)) return 0;
  int64_t too_few = 0;
  int64_t enough = row.size - 1;
  while (enough - too_few > 1) {
    const int64_t middle = (too_few + enough) / 2;
    (may_read_from(middle) ? too_few : enough) = middle;
  }
  return enough;
}

std::vector<Stretch> RowEvaluator::Evaluate(std::span<const CellRow> rows) {
  std::vector<Share> shares = CutIntoShares(rows);
  std::atomic<size_t> made = 0;
  ParallelFor(static_cast<int>(machines_.size()), shares.size(), [&](int worker, size_t item) {
    if (item > 0 && made.load(std::memory_order_relaxed) > kMostStretches) return;
    budget_.Poll();
    ColumnMachine& machine = MachineOf(worker);
    std::vector<Stretch> stretches;
    std::optional<int64_t> best;
    size_t row = shares[item].row;
    int64_t cell = shares[item].cell;
    for (int64_t left = kCellsInShare; left > 0 && row < rows.size();) {
      const int64_t size =
          std::min({left, rows[row].size - cell, int64_t{ColumnMachine::kMostLanes}});
      RunBlock(rows[row], cell, size, machine);
      AddBlock(machine, row, cell, size, best, stretches);
      left -= size;
      cell += size;
      if (cell < rows[row].size) continue;
      ++row;
      cell = 0;
    }
    made.fetch_add(stretches.size(), std::memory_order_relaxed);
    shares[item].stretches = std::move(stretches);
  });
  std::vector<Stretch> all;
  for (Share& share : shares) {
    if (share.stretches.empty()) break;
    std::ranges::move(share.stretches, std::back_inserter(all));
  }
  return all;
}

ColumnMachine& RowEvaluator::MachineOf(int worker) {
  std::unique_ptr<ColumnMachine>& machine = machines_[worker];
  if (machine == nullptr) {
    machine = std::make_unique<ColumnMachine>(
        program_.columns, std::array{program_.reads, program_.kept, program_.value.column},
        budget_);
  }
  return *machine;
}

void RowEvaluator::RunBlock(const CellRow& row, int64_t from, int64_t size,
                            ColumnMachine& machine) const {
  machine.Begin(size);
  machine.SetRising(program_.last_range, {row.first + from, row.first + (from + size - 1)});
  for (size_t i = 0; i < row.axes.size(); ++i)
    machine.SetValue(program_.axes[i].second, row.axes[i]);
  const auto readable = static_cast<size_t>(std::clamp<int64_t>(row.prepared - from, 0, size));
  for (const auto& [reader, column] : program_.readers) {
    if (readable == 0) {
      machine.SetValue(column, RowReader::kUnknown);
      continue;
    }
    auto fields = row.fields;
    fields.back() += from;
    const std::span<int64_t> lanes = machine.LanesToFill(column);
    reader->Read(fields, lanes.first(readable));
    std::ranges::fill(lanes.subspan(readable), RowReader::kUnknown);
    machine.SetFilled(column);
  }
  machine.Run();
}

void RowEvaluator::AddBlock(const ColumnMachine& machine, size_t row, int64_t from, int64_t size,
                            std::optional<int64_t>& best, std::vector<Stretch>& stretches) const {
  const auto add = [&](int64_t first, int64_t end, ColumnMachine::Total total) -> Stretch& {
    Stretch& stretch = OpenStretch(stretches, /*is_refused=*/false);
    stretch.passed += end - first;
    stretch.count += total.count;
    stretch.sum += total.sum;
    stretch.last_row = row;
    stretch.last_cell = from + end - 1;
    return stretch;
  };
  const rules::Column value = program_.value.column;
  const auto total = machine.has_failures() ? std::nullopt : machine.AddUp(program_.kept, value);
  const auto beats = [&](int64_t found) {
    return extreme_ != 0 && (!best || (extreme_ > 0 ? found > *best : found < *best));
  };
  const rules::Interval bounds = machine.bounds(value);
  const bool may_show = shows_ || beats(bounds.least) || beats(bounds.most);
  if (total && (!may_show || total->count == 0)) {
    add(0, size, *total);
    return;
  }
  int64_t added = 0;
  for (int64_t lane = 0; lane < size; ++lane) {
    if (machine.has_failed(lane)) {
      if (added < lane) add(added, lane, {});
      ++OpenStretch(stretches, /*is_refused=*/true).passed;
    } else if (machine.at(program_.kept, lane) == 0) {
      continue;
    } else if (shows_ || beats(machine.at(value, lane))) {
      add(added, lane + 1, {.count = 1}).shown = best = machine.at(value, lane);
    } else {
      add(added, lane + 1, {.count = 1, .sum = machine.at(value, lane)});
    }
    added = lane + 1;
  }
  if (added < size) add(added, size, {});
}

}  // namespace zermelo
