#include "core/engines/plan/plan.h"

#include <algorithm>
#include <utility>

#include "core/engines/grundy/sum_solver.h"
#include "core/engines/plan/array_rows.h"
#include "core/engines/plan/planned_solver.h"
#include "core/game/sum.h"

namespace zermelo {

Plan::Plan(const Game& game, Budget& budget, const PlanOptions& options)
    : game_(game),
      traits_(game.traits()),
      budget_(budget),
      options_(options),
      periodic_grundy_(game, /*are_grundy=*/true, budget) {}

Solver& Plan::solver(Goal goal) {
  const bool is_fastest = goal == Goal::kFastest && !traits_.scored;
  std::unique_ptr<Solver>& solver = solvers_.at(is_fastest ? 1 : 0);
  if (solver == nullptr && options_.uses_own_solver) solver = game_.NewSolver(goal, budget_);
  if (solver != nullptr) return *solver;
  if (game_.part_game() != nullptr && !is_fastest) {
    return *(solver = NewSumSolver(game_, grundy(), budget_));
  }
  Measure measure = is_fastest ? Measure::kDistance : Measure::kWinner;
  if (traits_.scored) measure = Measure::kScore;
  return *(solver =
               NewPlannedSolver(game_, goal, fill(measure), widening(goal), options_, budget_));
}

WideningPlan& Plan::widening(Goal goal) {
  std::unique_ptr<WideningPlan>& plan =
      widenings_.at(goal == Goal::kFastest && !traits_.scored ? 1 : 0);
  if (plan == nullptr) plan = std::make_unique<WideningPlan>(game_, goal, options_, budget_);
  return *plan;
}

GrundyTable& Plan::grundy() {
  if (grundy_ == nullptr) {
    FillPlan& array = fill(Measure::kGrundy);
    grundy_ = std::make_unique<GrundyTable>(
        game_, budget_,
        GrundyTable::Shortcut{[this](PositionView part) { return FindGrundy(part); },
                              [&array](PositionView part, size_t moves) {
                                return array.AddWork(part, WorkOfVisit(static_cast<double>(moves)));
                              }});
  }
  return *grundy_;
}

std::optional<Value> Plan::FindGrundy(PositionView part) {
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
