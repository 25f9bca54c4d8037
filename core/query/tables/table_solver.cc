#include "core/query/tables/table_solver.h"

#include <functional>
#include <optional>

#include "core/game/choice.h"

namespace zermelo {
namespace {

class TableSolver final : public Solver {
 public:
  TableSolver(const Game& game, Goal goal, GameTables& tables, Plan& plan, Budget& budget)
      : game_(game),
        goal_(goal),
        tables_(tables),
        plan_(plan),
        budget_(budget),
        referee_(game.NewReferee(budget)) {}

  Value Solve(PositionView position) override {
    const std::optional<Value> value = Find(position);
    return value ? *value : plan_.solver(goal_).Solve(position);
  }

  Value SolveWithListener(PositionView position, ProofListener& listener) override {
    const std::optional<Value> value = Find(position);
    return value ? *value : plan_.solver(goal_).SolveWithListener(position, listener);
  }

  void Watch(PositionView position, ProofListener* listener) override {
    plan_.solver(goal_).Watch(position, listener);
  }

  void PrepareChildren(PositionView position) override {
    if (!Find(position)) plan_.solver(goal_).PrepareChildren(position);
  }

  // The quickest win suits either goal.
  size_t BestMove(PositionView position) override {
    const std::optional<Value> value = tables_.Find(position);
    if (value && tables_.has_scored_cycles()) {
      if (!collector_)
        collector_.emplace(game_, std::bind_front(&TableSolver::GainAt, this), budget_);
      if (const std::optional<size_t> move = collector_->BestMove(position)) return *move;
    }
    bool is_whole = value.has_value();  // Not if the table proves to be damaged on the way.
    const auto keeps_value = [&](PositionView target, const Integer& points, bool again) {
      const std::optional<Value> after = tables_.Find(target);
      is_whole = after.has_value();
      return !after || ValueOfMove(*after, points, again) == value;
    };
    const size_t index =
        is_whole ? RequireMove(FindMove(*referee_, position, budget_, keeps_value)) : 0;
    return is_whole ? index : plan_.solver(goal_).BestMove(position);
  }

 private:
  Integer GainAt(PositionView position, int player) {
    const Integer score = Solve(position).score;
    return TurnOf(position) == player ? score : -score;
  }

  std::optional<Value> Find(PositionView position) {
    std::optional<Value> value = tables_.Find(position);
    if (value && goal_ == Goal::kValue) value->distance.reset();
    return value;
  }

  const Game& game_;
  Goal goal_;
  GameTables& tables_;
  Plan& plan_;
  Budget& budget_;
  std::unique_ptr<Referee> referee_;
  std::optional<PointCollector> collector_;
};

}  // namespace

std::unique_ptr<Solver> NewTableSolver(const Game& game, Goal goal, GameTables& tables, Plan& plan,
                                       Budget& budget) {
  return std::make_unique<TableSolver>(game, goal, tables, plan, budget);
}

}  // namespace zermelo
