#include "core/engines/outcome_solver.h"

#include <type_traits>

#include "core/engines/retrograde/retrograde.h"
#include "core/engines/search/outcome_search.h"
#include "core/game/fault.h"

namespace zermelo {
namespace {

// Searches, and hands a position to retrograde analysis if the search meets a cycle. That lists all
// that can be reached, which may have no end, so the next position is searched again unless the
// analysis has it nearly solved.
class OutcomeSolver final : public Solver {
 public:
  OutcomeSolver(const Game& game, Goal goal, Budget& budget, const SearchTuning& tuning)
      : game_(game), goal_(goal), budget_(budget), tuning_(tuning) {}

  Value Solve(PositionView position) override {
    return ForGoal(Ask(position, [&](Solver& engine) { return engine.Solve(position); }));
  }
  Value SolveWithListener(PositionView position, ProofListener& listener) override {
    return ForGoal(Ask(
        position, [&](Solver& engine) { return engine.SolveWithListener(position, listener); }));
  }
  size_t BestMove(PositionView position) override {
    return Ask(position, [&](Solver& engine) { return engine.BestMove(position); });
  }

 private:
  template <typename Question>
  std::invoke_result_t<Question, Solver&> Ask(PositionView position, Question question) {
    if (retrograde_ != nullptr && SuitsRetrograde(position)) return question(*retrograde_);
    if (search_ == nullptr) search_ = NewOutcomeSearch(game_, goal_, budget_, tuning_);
    try {
      return question(*search_);
    } catch (const Repetition&) {
      search_.reset();
    }
    if (retrograde_ == nullptr) {
      retrograde_ =
          NewRetrogradeSolver(expander_.emplace(game_, Expander::Turn::kDropIfIrrelevant, budget_));
    }
    return question(*retrograde_);
  }

  bool SuitsRetrograde(PositionView position) {
    return retrograde_->HasSolved(position) ||
           (search_ == nullptr && retrograde_->HasNearlySolved(position));
  }

  Value ForGoal(Value value) const {
    if (goal_ == Goal::kValue) value.distance.reset();
    return value;
  }

  const Game& game_;
  Goal goal_;
  Budget& budget_;
  SearchTuning tuning_;
  std::unique_ptr<Solver> search_;
  std::optional<Expander> expander_;
  std::unique_ptr<RetrogradeSolver> retrograde_;
};

}  // namespace

std::unique_ptr<Solver> NewOutcomeSolver(const Game& game, Goal goal, Budget& budget,
                                         const SearchTuning& tuning) {
  return std::make_unique<OutcomeSolver>(game, goal, budget, tuning);
}

}  // namespace zermelo
