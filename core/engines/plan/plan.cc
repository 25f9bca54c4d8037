#include "core/engines/plan/plan.h"

#include <algorithm>
#include <functional>
#include <utility>

#include "core/engines/grundy/sum_solver.h"
#include "core/engines/heaps/heap_solver.h"
#include "core/engines/plan/array_rows.h"
#include "core/engines/plan/planned_solver.h"
#include "core/engines/plan/sum_plan.h"
#include "core/engines/sums/misere_theory.h"
#include "core/engines/sums/theory_solver.h"
#include "core/game/sum.h"

namespace zermelo {

Plan::Plan(const Game& game, Budget& budget, const PlanOptions& options)
    : game_(game),
      traits_(game.traits()),
      budget_(budget),
      options_(options),
      periodic_grundy_(game, /*are_grundy=*/true, budget),
      work_(budget) {
  const HeapRules* heaps = game.part_game() != nullptr ? game.part_game()->heap_rules() : nullptr;
  if (heaps != nullptr && options.arrays == PlanOptions::Arrays::kIfQuicker)
    heaps_.emplace(*heaps, budget);
}

Solver& Plan::solver(Goal goal) {
  const bool is_fastest = goal == Goal::kFastest && !traits_.scored;
  std::unique_ptr<Solver>& solver = solvers_.at(is_fastest ? 1 : 0);
  if (solver == nullptr && options_.uses_own_solver) solver = game_.NewSolver(goal, budget_);
  if (solver != nullptr) return *solver;
  if (game_.part_game() != nullptr && !is_fastest) return *(solver = NewSolverOfSums());
  Measure measure = is_fastest ? Measure::kDistance : Measure::kWinner;
  if (traits_.scored) measure = Measure::kScore;
  return *(solver =
               NewPlannedSolver(game_, goal, fill(measure), widening(goal), options_, budget_));
}

std::unique_ptr<Solver> Plan::NewSolverOfSums() {
  if (heaps_) return NewHeapSolver(game_, *heaps_, budget_);
  std::unique_ptr<Solver> by_values;
  if (traits_.last_move_wins) {
    by_values = NewSumSolver(game_, grundy(), budget_);
  } else if (traits_.last_move_loses) {
    misere_ = NewMisereTheory(game_, work_);
    by_values = NewTheorySolver(game_, *misere_, "search over multisets of parts", work_);
  } else {
    by_values = NewTheorySolver(game_, partisan(), "canonical forms of the parts", work_);
  }
  const auto new_search = [this](VisitHook hook) {
    return NewPlannedSolver(game_, Goal::kValue, fill(Measure::kWinner), widening(Goal::kValue),
                            options_, budget_, std::move(hook));
  };
  return NewSumPlan(std::move(by_values), new_search, work_);
}

PartisanTheory& Plan::partisan() {
  if (partisan_ == nullptr) partisan_ = std::make_unique<PartisanTheory>(game_, work_);
  return *partisan_;
}

WideningPlan& Plan::widening(Goal goal) {
  std::unique_ptr<WideningPlan>& plan =
      widenings_.at(goal == Goal::kFastest && !traits_.scored ? 1 : 0);
  if (plan == nullptr) plan = std::make_unique<WideningPlan>(game_, goal, options_, budget_);
  return *plan;
}

GrundyTable& Plan::grundy() {
  if (grundy_ == nullptr) {
    grundy_ = std::make_unique<GrundyTable>(
        game_, budget_,
        GrundyTable::Shortcut{std::bind_front(&Plan::FindGrundy, this),
                              std::bind_front(&Plan::AddGrundyWork, this)});
  }
  return *grundy_;
}

// Grundy values give way to a search only if the parts keep growing.
bool Plan::AddGrundyWork(PositionView root, size_t words, size_t moves) {
  constexpr size_t kMostGrowthWords = 16;
  if (words > root.size() + kMostGrowthWords) work_.Spend(words * moves);
  return fill(Measure::kGrundy).AddWork(root, WorkOfVisit(static_cast<double>(moves)));
}

std::optional<Value> Plan::FindGrundy(PositionView part) {
  if (heaps_) return Value{heaps_->Of(HeapRules::TokensOf(part))};
  if (game_.part_game() == nullptr && options_.arrays == PlanOptions::Arrays::kIfQuicker) {
    const auto solve = [&](PositionView small) { return int64_t{grundy_->OfPart(small)}; };
    if (const std::optional<int64_t> value = periodic_grundy_.Find(part, solve))
      return Value{*value};
  }
  return fill(Measure::kGrundy).Find(part);
}

void Plan::Expect(ExpectedStarts starts) {
  hints_.starts = std::move(starts);
  for (const std::unique_ptr<FillPlan>& fill : fills_) {
    if (fill != nullptr) fill->Reconsider();
  }
}

std::unique_ptr<RowReader> Plan::NewRowReader(Measure measure, PositionView base,
                                              std::span<const FieldInt> fields) {
  if (hints_.are_apart || hints_.starts.sample.empty() ||
      (measure == Measure::kScore) != traits_.scored)
    return nullptr;
  if (measure == Measure::kGrundy && !traits_.last_move_wins) return nullptr;
  if (game_.part_game() == nullptr) return NewArrayRows(fill(measure), base, fields, false);
  if (!traits_.last_move_wins) return nullptr;
  if (heaps_) return measure == Measure::kGrundy ? NewHeapRows(*heaps_) : nullptr;
  // A start with no moves has no parts, but any other has the same unswept fields.
  const std::vector<Position>& others = hints_.starts.sample;
  const auto other = std::ranges::find_if(others, HasOnePart);
  if (measure == Measure::kDistance || other == others.end()) return nullptr;
  const PositionView sum = HasOnePart(base) ? base : *other;
  return NewArrayRows(fill(Measure::kGrundy), sum.subspan(2), fields, measure == Measure::kWinner);
}

FillPlan& Plan::fill(Measure measure) {
  std::unique_ptr<FillPlan>& fill = fills_.at(static_cast<size_t>(measure));
  if (fill == nullptr) fill = std::make_unique<FillPlan>(game_, measure, options_, hints_, budget_);
  return *fill;
}

}  // namespace zermelo
