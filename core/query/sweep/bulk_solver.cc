// It works in batches. A second cursor lists the rows to come, the arrays are filled as far as
// those need, and then all the threads evaluate the expressions on them. That gives stretches of
// cells, which are handed out in order. Nothing here reports a failure: whatever goes wrong, the
// cells are left to the CellSolver, which meets it in their turn. Then it waits twice as long each
// time before it tries again. Batches grow while they are quick, so tallies and rows keep coming.

#include "core/query/sweep/bulk_solver.h"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "core/base/error.h"

namespace zermelo {
namespace {

// With fewer cells than this, setting a batch up would cost more than it saved.
constexpr int64_t kLeastBulkCells = 16;
constexpr int64_t kMostBatchCells = 1 << 23;
constexpr size_t kMostBatchRows = 1 << 13;
constexpr std::chrono::nanoseconds kBatchTime = std::chrono::milliseconds(40);

}  // namespace

BulkSolver::BulkSolver(const WorkerContext& shared, Cursor& cursor, CellSolver& cells,
                       Budget& cell_budget)
    : shared_(shared),
      cursor_(cursor),
      cells_(cells),
      cell_budget_(cell_budget),
      layout_(shared.plan) {}

const Stretch* BulkSolver::Solve() {
  if (std::exchange(run_, cursor_.run()) != cursor_.run()) {
    stretches_.clear();
    wait_ = next_wait_ = kLeastBulkCells / 2;
    batch_cells_ = 4 * kLeastBulkCells;
    refused_ = 0;
  }
  // Cells that were refused for want of an instance need not be, once there is one.
  if (compiled_with_ == 0 && cells_.instance_number() != 0) stretches_.clear();
  if (next_stretch_ >= stretches_.size()) {
    if (wait_ > 0) {
      --wait_;
      return nullptr;
    }
    if (!SolveBatch()) {
      wait_ = std::exchange(next_wait_, 2 * next_wait_);
      return nullptr;
    }
  }
  Stretch& stretch = stretches_[next_stretch_];
  if (stretch.is_refused) {
    if (--stretch.passed == 0) ++next_stretch_;
    ++refused_;
    // Solving cells may lead to an array, or to a better one, so it looks again ever more seldom.
    if (std::has_single_bit(refused_) && std::cmp_greater(refused_, kLeastBulkCells)) {
      stretches_.clear();
      evaluator_.reset();
    }
    return nullptr;
  }
  Offsets last = rows_[stretch.last_row].offsets;
  last.back() += stretch.last_cell;
  cursor_.Seek(last);
  ++next_stretch_;
  return &stretch;
}

Datum BulkSolver::Shown(const Stretch& stretch) const {
  constexpr std::array kWinners = {"SECOND", "DRAW", "FIRST"};
  switch (evaluator_->program().value.type) {
    case rules::Term::Type::kWinner:
      return {.kind = Datum::Kind::kOutcome, .text = kWinners.at(*stretch.shown + 1)};
    case rules::Term::Type::kBool:
      return Datum::Bool(*stretch.shown != 0);
    default:
      return Datum::Int(*stretch.shown);
  }
}

// Returns whether there are stretches.
bool BulkSolver::SolveBatch() {
  stretches_.clear();
  next_stretch_ = 0;
  if (shared_.plan.is_plain || cursor_.HasFewerCells(layout_.fixed_ranges, kLeastBulkCells) ||
      shared_.instances.is_wanted() || !cells_.symmetry().failure.empty() || !Compile()) {
    return false;
  }
  const Clock::time_point began = Clock::now();
  ListRows();
  PrepareRows();
  if (cells_.HasFailedCheck()) return false;
  stretches_ = evaluator_->Evaluate(rows_);
  uint64_t cells = 0;
  for (const Stretch& stretch : stretches_) cells += stretch.passed;
  Resize(cells, Clock::now() - began);
  if (std::cmp_greater_equal(cells, kLeastBulkCells)) next_wait_ = 1;
  return cells > 0;
}

// Returns whether there is an evaluator for the cursor's cell.
bool BulkSolver::Compile() {
  Offsets at = cursor_.offsets();
  at.resize(layout_.fixed_ranges);
  if (evaluator_ && compiled_with_ == cells_.instance_number() && compiled_at_ == at) return true;
  evaluator_.reset();
  cells_.CloseReaders();
  compiled_with_ = cells_.instance_number();
  compiled_at_ = std::move(at);
  cell_budget_.RestartClock();
  try {
    if (auto program = RowProgram::For(shared_.plan, layout_, cursor_, cells_)) {
      evaluator_.emplace(*std::move(program), shared_.plan, shared_.threads_per_cell,
                         shared_.budget);
    }
  } catch (const Error&) {
    return false;
  }
  return evaluator_.has_value();
}

void BulkSolver::ListRows() {
  if (!lookahead_) {
    Budget& sweep = shared_.budget;
    lookahead_budget_.emplace(sweep,
                              ChildAllowance{.time = kPatienceAhead, .cancel = sweep.stopped()});
    lookahead_.emplace(shared_.plan.grid, *lookahead_budget_);
  }
  lookahead_budget_->RestartClock();
  rows_.clear();
  try {
    lookahead_->Seek(cursor_.offsets());
    for (int64_t left = batch_cells_;;) {
      std::optional<CellRow> row = RowAtScout(left);
      if (!row) return;
      left -= row->size;
      rows_.push_back(*std::move(row));
      if (left == 0 || rows_.size() == kMostBatchRows || !lookahead_->NextRow()) return;
    }
  } catch (const Error&) {
    return;  // The batch ends before this row.
  }
}

// Nothing if the batch must end before it.
std::optional<CellRow> BulkSolver::RowAtScout(int64_t most_cells) {
  const Grid& grid = shared_.plan.grid;
  const Mark& through = shared_.piece.through;
  CellRow row = {lookahead_->offsets()};
  if (lookahead_->IsPast(through) ||
      !std::equal(compiled_at_.begin(), compiled_at_.end(), row.offsets.begin())) {
    return std::nullopt;
  }
  row.size = std::min(
      most_cells, lookahead_->LastOffset(row.offsets.size() - 1, through) - row.offsets.back() + 1);
  const Integer first = lookahead_->ValueOf(grid.ranges().back()).number;
  bool fits = first.is_small() && (first + row.size).is_small();
  row.first = first.small();
  const auto value_of = [&](size_t axis) {
    const Datum& value = lookahead_->ValueOf(axis);
    fits = fits && value.kind == grid.variables()[axis].type.kind && value.number.is_small();
    return value.number.small();
  };
  const RowProgram& program = evaluator_->program();
  for (const auto& [axis, column] : program.axes) row.axes.push_back(value_of(axis));
  if (!program.readers.empty()) {
    for (const size_t axis : layout_.axes) row.fields.push_back(value_of(axis));
  }
  return fits ? std::optional(std::move(row)) : std::nullopt;
}

// The batch has the time of one cell. It ends before any row that cannot be prepared.
void BulkSolver::PrepareRows() {
  const RowProgram& program = evaluator_->program();
  if (program.readers.empty()) return;
  cell_budget_.RestartClock();
  size_t done = 0;
  try {
    for (; done < rows_.size(); ++done) {
      CellRow& row = rows_[done];
      row.prepared = evaluator_->CellsToPrepare(row);
      if (row.prepared == 0) continue;
      for (const auto& [reader, column] : program.readers)
        reader->Prepare(row.fields, row.prepared);
    }
  } catch (const Error&) {
    rows_.resize(done);
  } catch (const Asymmetry&) {
    rows_.clear();  // The check remembers it.
  }
}

// The clock decides only how the cells are grouped.
void BulkSolver::Resize(uint64_t cells, Clock::duration spent) {
  const std::chrono::duration<double> wanted =
      shared_.cell_time ? std::min(kBatchTime, *shared_.cell_time / 4) : kBatchTime;
  const double factor = std::clamp(wanted / (spent + Clock::duration(1)), 0.5, 4.0);
  batch_cells_ = std::clamp(static_cast<int64_t>(static_cast<double>(cells) * factor),
                            kLeastBulkCells, kMostBatchCells);
}

}  // namespace zermelo
