#include "core/engines/plan/planned_solver.h"

#include <optional>
#include <span>
#include <type_traits>

#include "absl/cleanup/cleanup.h"
#include "core/engines/periodic/periodic_values.h"
#include "core/engines/plan/cycle_solver.h"
#include "core/engines/search/outcome_search.h"
#include "core/engines/search/score_solver.h"
#include "core/game/choice.h"
#include "core/game/fault.h"

namespace zermelo {
namespace {

class PlannedSolver final : public Solver {
 public:
  PlannedSolver(const Game& game, Goal goal, FillPlan& fill, WideningPlan& widening,
                const PlanOptions& options, Budget& budget, VisitHook hook)
      : game_(game),
        is_scored_(game.traits().scored),
        goal_(goal),
        fill_(fill),
        widening_(widening),
        options_(options),
        budget_(budget),
        hook_(std::move(hook)) {
    if (!is_scored_ && goal == Goal::kValue && options.arrays == PlanOptions::Arrays::kIfQuicker) {
      periodic_.emplace(game, /*are_grundy=*/false, budget);
    }
  }

  Value Solve(PositionView position) override {
    if (const std::optional<int64_t> value = FindPeriodic(position)) return {*value};
    return ForGoal(Ask(
        position, [](const Value& value) { return std::optional(value); },
        [&](Solver& engine) { return engine.Solve(position); }));
  }

  Value SolveWithListener(PositionView position, ProofListener& listener) override {
    if (const std::optional<int64_t> value = FindPeriodic(position)) return {*value};
    const auto tell = [&](const Value& value) {
      if (is_scored_) listener.OnBounds(value.score, value.score);
      return std::optional(value);
    };
    Watch(position, &listener);
    const absl::Cleanup unwatch = [&] { Watch({}, nullptr); };
    return ForGoal(Ask(position, tell, [&](Solver& engine) {
      return engine.SolveWithListener(position, listener);
    }));
  }

  void Watch(PositionView position, ProofListener* listener) override {
    widening_.Watch(position, listener);
  }

  size_t BestMove(PositionView position) override {
    if (const std::optional<int64_t> value = FindPeriodic(position)) {
      const auto win =
          value == kWin ? FindImmediateWin(referee(), position, budget_) : std::nullopt;
      return win ? *win : FirstMoveKeepingValue(*this, referee(), position, budget_);
    }
    const auto from_array = [&](const Value& /*value*/) -> std::optional<size_t> {
      if (!is_scored_ && goal_ == Goal::kValue)
        return fill_.ValuesFor(position)->BestMove(position);
      return FirstMoveKeepingValue(*this, referee(), position, budget_);
    };
    return Ask(position, from_array, [&](Solver& engine) { return engine.BestMove(position); });
  }

 private:
  struct ArrayIsDue {};
  struct WideningHasAnswer {};

  // A game that can come back from the small heaps to the large ones is left to the others.
  std::optional<int64_t> FindPeriodic(PositionView position) {
    if (!periodic_) return std::nullopt;
    const std::optional<int64_t> value =
        periodic_->Find(position, [&](PositionView small) { return Solve(small).score.small(); });
    return widening_.knows_of_cycle() || widening_.has_been_needed() ? std::nullopt : value;
  }

  Referee& referee() {
    if (referee_ == nullptr) referee_ = game_.NewReferee(budget_);
    return *referee_;
  }

  template <typename FromArray, typename Question>
  std::invoke_result_t<Question, Solver&> Ask(PositionView position, FromArray from_array,
                                              Question question) {
    try {
      if (!widening_.Claims(position)) return AskOthers(position, from_array, question);
    } catch (const WideningHasAnswer&) {  // NOLINT(bugprone-empty-catch): it is given below.
    } catch (const Error& error) {
      if (!widening_.TakesOverAfter(error)) throw;
      search_.reset();
      cycles_.reset();
    }
    return question(widening_);
  }

  template <typename FromArray, typename Question>
  std::invoke_result_t<Question, Solver&> AskOthers(PositionView position, FromArray from_array,
                                                    Question question) {
    root_ = position;
    if (cycles_ != nullptr && SuitsRetrograde(position)) return question(*cycles_);
    while (true) {
      if (const std::optional<Value> value = fill_.Find(position)) {
        if (auto answer = from_array(*value)) return *answer;
      }
      if (search_ == nullptr) search_ = NewSearch();
      root_ = position;
      try {
        return question(*search_);
      } catch (const ArrayIsDue&) {
        search_.reset();
      } catch (const Repetition& repetition) {
        if (is_scored_ && CarriesPoints(repetition)) throw;
        search_.reset();
        break;
      }
    }
    widening_.NoteCycle();
    if (is_scored_) return question(widening_);
    if (cycles_ == nullptr) {
      cycles_ = NewCycleSolver(game_, options_, budget_,
                               [this](const Visits& visits) { Report(visits); });
    }
    return question(*cycles_);
  }

  // Whether any move between two neighbours on the cycle has points.
  bool CarriesPoints(const Repetition& repetition) {
    Expander expander(game_, Expander::Turn::kDropIfIrrelevant, budget_);
    const auto cycle = std::span(repetition.path).last(repetition.cycle_plies + 1);
    MoveList moves(budget_);
    for (size_t ply = 0; ply + 1 < cycle.size(); ++ply) {
      moves.Truncate(0);
      expander.AddMoves(cycle[ply], moves);
      for (size_t i = 0; i < moves.size(); ++i) {
        if (moves.points(i) != 0 && SameWords(moves.target(i), cycle[ply + 1])) return true;
      }
    }
    return false;
  }

  void Report(const Visits& visits) {
    if (widening_.AddVisits(root_, visits)) throw WideningHasAnswer();
    if (hook_) hook_(visits);
  }

  std::unique_ptr<Solver> NewSearch() {
    const VisitHook hook = [this](const Visits& visits) {
      if (fill_.AddVisits(root_, visits.count)) throw ArrayIsDue();
      Report(visits);
    };
    return is_scored_ ? NewScoreSolver(game_, budget_, options_.search, hook)
                      : NewOutcomeSearch(game_, goal_, budget_, options_.search, hook);
  }

  // Retrograde analysis lists all that can be reached, which may have no end. So a position is
  // searched first, unless that has it nearly solved.
  bool SuitsRetrograde(PositionView position) {
    return cycles_->HasSolved(position) ||
           (search_ == nullptr && cycles_->HasNearlySolved(position));
  }

  Value ForGoal(Value value) const {
    if (goal_ == Goal::kValue) value.distance.reset();
    return value;
  }

  const Game& game_;
  bool is_scored_;
  Goal goal_;
  FillPlan& fill_;
  WideningPlan& widening_;
  const PlanOptions& options_;
  Budget& budget_;
  VisitHook hook_;
  PositionView root_;  // Of the search that is running.
  std::unique_ptr<Referee> referee_;
  std::optional<PeriodicValues> periodic_;
  std::unique_ptr<Solver> search_;
  std::unique_ptr<RetrogradeSolver> cycles_;
};

}  // namespace

std::unique_ptr<Solver> NewPlannedSolver(const Game& game, Goal goal, FillPlan& fill,
                                         WideningPlan& widening, const PlanOptions& options,
                                         Budget& budget, VisitHook hook) {
  return std::make_unique<PlannedSolver>(game, goal, fill, widening, options, budget,
                                         std::move(hook));
}

}  // namespace zermelo
