#include "core/search/outcome_solver.h"

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <utility>

#include "core/game/choice.h"
#include "core/game/fault.h"
#include "core/search/alpha_beta.h"
#include "core/search/retrograde.h"

namespace zermelo {
namespace {

using Score = DistanceScale::Score;
constexpr Score kHorizon = DistanceScale::kHorizon;

// Finds values and moves by search alone, so it throws Repetition at a cycle.
class OutcomeSearch {
 public:
  OutcomeSearch(Expander& expander, Goal goal, bool look_ahead)
      : expander_(expander),
        goal_(goal),
        search_(expander, {.look_ahead = look_ahead, .widen = goal == Goal::kFastest}) {}

  Value Solve(PositionView position, Watcher* watcher) {
    const Score score = Prove(expander_.KeyOf(position), watcher);
    Value value = {.score = DistanceScale::Sign(score)};
    if (goal_ == Goal::kFastest && score != 0) value.distance = kHorizon - std::abs(score);
    return value;
  }

  size_t BestMove(PositionView position) {
    const Score score = Prove(expander_.KeyOf(position), nullptr);
    if (goal_ == Goal::kValue) {
      if (score < 0) return 0;
      std::optional<size_t> found;
      if (score > 0) found = FindImmediateWin(expander_.referee(), position, expander_.budget());
      if (!found) found = FindMoveWorth(position, score, /*may_search=*/false);
      if (found) return *found;
    }
    return RequireMove(FindMoveWorth(position, score, /*may_search=*/true));
  }

 private:
  // The exact score for Goal::kFastest. Otherwise one of the right sign, whose distance is a bound.
  Score Prove(PositionView key, Watcher* watcher) {
    Bounds<Score> bounds = search_.Search(key, 0, 1, watcher);
    if (bounds.lower <= 0) bounds = search_.Search(key, -1, 0);
    const int sign = static_cast<int>(bounds.lower > 0) - static_cast<int>(bounds.upper < 0);
    if (sign == 0) return 0;
    // A short win is far cheaper to prove than a long one, so the distance is sought from below.
    // Then bisection alternates with asking whether the best win so far can be bettered at all.
    for (int pass = 0; goal_ == Goal::kFastest && bounds.lower < bounds.upper; ++pass) {
      const Score least = kHorizon - (sign > 0 ? bounds.upper : -bounds.lower);
      const Score most = kHorizon - (sign > 0 ? bounds.lower : -bounds.upper);
      const Score plies = std::min(2 * least, pass % 2 == 0 ? most - 1 : (least + most) / 2);
      const Score beta = sign > 0 ? kHorizon - plies : plies - kHorizon + 1;
      bounds = search_.Search(key, beta - 1, beta);
    }
    return sign > 0 ? bounds.lower : bounds.upper;
  }

  std::optional<size_t> FindMoveWorth(PositionView position, Score score, bool may_search) {
    const auto is_worth_it = [&](PositionView target, const Integer& points, bool again) {
      const Position key = expander_.KeyOf(target);
      const Score beta = DistanceScale::Down(score, points, again) + (again ? 0 : 1);
      const Bounds<Score> found =
          may_search ? search_.Search(key, beta - 1, beta) : search_.Known(key);
      return again ? found.lower >= beta : found.upper < beta;
    };
    return FindMove(expander_.referee(), position, expander_.budget(), is_worth_it);
  }

  Expander& expander_;
  Goal goal_;
  AlphaBeta<DistanceScale> search_;
};

class OutcomeSolver final : public Solver {
 public:
  OutcomeSolver(std::unique_ptr<Referee> referee, const Traits& traits, Goal goal, Budget& budget,
                bool look_ahead)
      : expander_(std::move(referee), traits, Expander::Turn::kDropIfIrrelevant, budget),
        goal_(goal),
        search_(std::in_place, expander_, goal, look_ahead) {}

  Value Solve(PositionView position) override { return Find(position, nullptr); }

  Value SolveWatched(PositionView position, Watcher& watcher) override {
    return Find(position, &watcher);
  }

  size_t BestMove(PositionView position) override {
    try {
      if (search_) return search_->BestMove(position);
    } catch (const Repetition&) {
      GiveUpSearching();
    }
    return retrograde_->BestMove(position);
  }

 private:
  Value Find(PositionView position, Watcher* watcher) {
    try {
      if (search_) return search_->Solve(position, watcher);
    } catch (const Repetition&) {
      GiveUpSearching();
    }
    Value value = retrograde_->Solve(position);
    if (goal_ == Goal::kValue) value.distance.reset();
    return value;
  }

  void GiveUpSearching() {
    retrograde_ = NewRetrogradeSolver(expander_);
    search_.reset();
  }

  Expander expander_;
  Goal goal_;
  std::optional<OutcomeSearch> search_;
  std::unique_ptr<Solver> retrograde_;  // Set when search_ is not.
};

}  // namespace

std::unique_ptr<Solver> NewOutcomeSolver(std::unique_ptr<Referee> referee, const Traits& traits,
                                         Goal goal, Budget& budget, bool look_ahead) {
  return std::make_unique<OutcomeSolver>(std::move(referee), traits, goal, budget, look_ahead);
}

}  // namespace zermelo
