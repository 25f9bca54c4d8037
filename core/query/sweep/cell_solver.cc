#include "core/query/sweep/cell_solver.h"

#include <algorithm>
#include <utility>

#include "core/query/sweep/expected_starts.h"

namespace zermelo {

CellSolver::CellSolver(const SweepPlan& plan, Cursor& cursor, const Mark& through,
                       InstancePool& instances, Budget& budget)
    : plan_(plan),
      cursor_(cursor),
      through_(through),
      instances_(instances),
      budget_(budget),
      results_(plan.results.size()) {
  if (plan.where) where_.emplace(*plan.where, budget);
  if (plan.value) value_.emplace(*plan.value, budget);
  if (plan.by) by_.emplace(*plan.by, budget);
}

CellSolver::Outcome CellSolver::Solve() {
  if (!symmetry_.failure.empty()) return {Outcome::Kind::kUnknown};
  if (instances_.is_wanted()) Leave(true);
  // A cell is short of memory only if it is so with none held by other cells, past or present.
  for (const bool alone : {false, true}) {
    alone_ = alone;
    try {
      Outcome outcome = Attempt();
      if (!HasFailedCheck()) return outcome;
      break;
    } catch (const Asymmetry& asymmetry) {
      symmetry_.failure = asymmetry.what();
      break;
    } catch (const Error& error) {
      if (HasFailedCheck()) break;
      if (error.reason() == Reason::kOutOfTime || error.reason() == Reason::kOutOfDisk ||
          error.reason() == Reason::kUnknownOutcome)
        break;
      if (error.reason() != Reason::kOutOfMemory) throw;
      if (alone && error.others_hold_memory()) throw;  // That is no property of the cell.
      Leave(false);
    }
  }
  return {Outcome::Kind::kUnknown};
}

RowReader* CellSolver::OpenReader(Measure measure, std::span<const FieldInt> fields) {
  Expect();
  if (expected_.sample.empty()) return nullptr;
  start_.reset();
  try {
    std::unique_ptr<RowReader> reader = Instance().plan().NewRowReader(measure, Start(), fields);
    SymmetryCheck* check = Instance().symmetry_check();
    if (reader == nullptr || (check != nullptr && !CheckExpected(*check))) return nullptr;
    return readers_.emplace_back(std::move(reader)).get();
  } catch (const Asymmetry& asymmetry) {
    symmetry_.failure = asymmetry.what();
    return nullptr;
  }
}

// Tells the instance of this run's starts, unless it has been told. That is not the cell's time.
void CellSolver::Expect() {
  if (plan_.is_plain || expected_run_ == cursor_.run()) return;
  GameInstance& instance = Instance();
  expected_run_ = cursor_.run();
  has_checked_expected_ = false;
  expected_ = {};
  if (cursor_.HasFewerCells(plan_.grid.outer_ranges(), kLeastExpectedCells)) return;
  expected_ = SampleStarts(plan_, cursor_, through_, instance, instances_.budget());
  budget_.RestartClock();
  const auto is_in_table = [&](const Position& start) {
    return instance.tables().Find(start).has_value();
  };
  if (!plan_.uses_grundy && std::ranges::all_of(expected_.sample, is_in_table)) expected_ = {};
  if (!expected_.sample.empty()) instance.plan().Expect(expected_);
}

// Cells that are read from an array have no check of their own, so a few of the expected starts
// stand for them, and the answer rests on a sample. Returns false if a proof may yet be had cell by
// cell.
bool CellSolver::CheckExpected(SymmetryCheck& check) {
  using enum SymmetryCheck::Effort;
  constexpr double kFewCells = 4096;
  constexpr uint64_t kWorkOnFirstCells = 30'000;
  constexpr size_t kStartsChecked = 4;
  // The first cells are often the smallest, whose proofs cover the ends of all the games.
  if (!symmetry_.sampled && (expected_.count < kFewCells || check.work() < kWorkOnFirstCells)) {
    return false;
  }
  const bool may_prove = expected_.count <= SymmetryCheck::kMostPositions;
  const std::vector<Position>& sample = expected_.sample;
  if (!std::exchange(has_checked_expected_, true)) {
    for (size_t i = kStartsChecked; i > 0; --i) {
      BeginCheck(check, sample[(sample.size() - 1) * i / kStartsChecked],
                 may_prove ? kFull : kBrief);
    }
  }
  if (may_prove && !symmetry_.sampled) return false;
  BeginCheck(check, sample.back(), kNone);  // The engines now report to it.
  return true;
}

// The check's time is not the cell's.
void CellSolver::BeginCheck(SymmetryCheck& check, PositionView root, SymmetryCheck::Effort most) {
  const SymmetryCheck::Effort effort = std::min(proof_backoff_.Next(), most);
  check.Begin(root, effort, instances_.budget());
  proof_backoff_.Learn(effort, !check.is_sampling());
  symmetry_.sampled = symmetry_.sampled || check.is_sampling();
  if (effort != SymmetryCheck::Effort::kNone) budget_.RestartClock();
}

// A thread that helps a search keeps what it throws to itself.
bool CellSolver::HasFailedCheck() {
  SymmetryCheck* check = symmetry_.sampled && handle_ ? Instance().symmetry_check() : nullptr;
  if (check != nullptr) symmetry_.failure = check->failure();
  return !symmetry_.failure.empty();
}

void CellSolver::Leave(bool keep_instance) {
  walk_.reset();
  CloseReaders();
  if (handle_ && !keep_instance) handle_->Discard();
  handle_.reset();
}

CellSolver::Outcome CellSolver::Attempt() {
  budget_.RestartClock();
  start_.reset();
  if (std::exchange(is_walked_, false)) std::ranges::fill(results_, std::nullopt);
  spent_ = {};
  visited_ = 0;

  const auto lookup = [&](size_t variable) -> const Datum& { return Lookup(variable); };
  const auto game = [&]() -> const Game& { return Instance().rules(); };
  if (where_ && !where_->Holds(lookup, game)) return {Outcome::Kind::kDropped};
  return {Outcome::Kind::kKept, value_ ? value_->Evaluate(lookup, game) : Datum(),
          by_ ? by_->Evaluate(lookup, game) : Datum()};
}

const Datum& CellSolver::Lookup(size_t variable) {
  using Kind = SweepPlan::Source::Kind;
  const auto [kind, index] = plan_.sources[variable];
  if (kind == Kind::kAxis) return cursor_.ValueOf(index);
  if (kind == Kind::kParameter) return looked_up_ = Instance().game().Parameters()[index];
  if (kind == Kind::kTurn) return looked_up_ = Datum::Int(0);
  if (kind == Kind::kResult) return ResultOf(index);
  std::vector<Datum> fields = Instance().game().Fields(Start());
  if (index < fields.size()) return looked_up_ = std::move(fields[index]);
  throw Error(Reason::kBadSetting, "the start is a sum of no parts, so it has no fields");
}

const Datum& CellSolver::ResultOf(size_t index) {
  const CellResult& result = plan_.results[index];
  if (result.cost != nullptr) {
    if (std::ranges::none_of(results_, &std::optional<Datum>::has_value)) ResultOf(0);
    const CellCost cost = {std::chrono::ceil<std::chrono::microseconds>(spent_).count(),
                           static_cast<int64_t>(visited_)};
    return looked_up_ = Datum::Int(cost.*result.cost);
  }
  if (!results_[index]) {
    Walk& walk = Walked();
    const auto began = Now();
    const uint64_t visited_before = budget_.progress().positions();
    results_[index] = result.solve(Instance(), walk);
    spent_ += Now() - began;
    visited_ += budget_.progress().positions() - visited_before;
  }
  return *results_[index];
}

// Reading the clock would be a good part of a quick cell's time.
std::chrono::steady_clock::time_point CellSolver::Now() const {
  return plan_.uses_costs ? std::chrono::steady_clock::now()
                          : std::chrono::steady_clock::time_point();
}

GameInstance& CellSolver::Instance() {
  if (handle_) return handle_->instance();
  GameInstance& instance =
      handle_.emplace(instances_, cursor_.Parameters(), alone_, budget_).instance();
  ++instances_taken_;
  if (!plan_.symmetry_failure.empty() && instance.symmetry_check() != nullptr) {
    instance.DropCanonical(plan_.symmetry_failure);
  }
  if (plan_.limits_cells) {
    instance.plan().KeepQuestionsApart();
  } else if (plan_.grid.outer_ranges() > 0) {
    instance.plan().Share(shared_layouts_);
  }
  return instance;
}

const Position& CellSolver::Start() {
  if (!start_) start_ = Instance().game().Start(cursor_.Fields(), cursor_.turn(), budget_);
  return *start_;
}

Walk& CellSolver::Walked() {
  if (is_walked_) return *walk_;
  Expect();
  if (walk_ && walk_->plies() == 0) {
    walk_->Restart(Start());
  } else {
    walk_.emplace(Instance(), Start(), Goal::kValue);
  }
  for (const std::string& label : plan_.after) walk_->Play(label);
  walk_->MarkRoot();
  is_walked_ = true;
  if (SymmetryCheck* check = Instance().symmetry_check()) {
    BeginCheck(*check, walk_->position(), SymmetryCheck::Effort::kFull);
  }
  return *walk_;
}

}  // namespace zermelo
