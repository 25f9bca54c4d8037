#include "core/engines/search/score_solver.h"

#include <utility>

#include "core/engines/search/score_search.h"
#include "core/game/choice.h"

namespace zermelo {
namespace {

// Each pass asks whether the score beats the last bound found, starting from 0. That is quickest
// when the bounds leap; in case they creep, one last pass takes the whole of what is left.
constexpr int kMostNullWindowPasses = 32;

class ScoreSolver final : public Solver {
 public:
  using Score = ScoreSearch::Score;

  ScoreSolver(const Game& game, Budget& budget, const SearchTuning& tuning, VisitHook hook)
      : expander_(game, Expander::Turn::kDropIfIrrelevant, budget), search_(expander_, tuning) {
    expander_.SetVisitHook(std::move(hook));
  }

  Value Solve(PositionView position) override { return {Narrow(position, nullptr).finite}; }

  Value SolveWithListener(PositionView position, ProofListener& listener) override {
    return {Narrow(position, &listener).finite};
  }

  size_t BestMove(PositionView position) override {
    const Score value = Narrow(position, nullptr);
    const auto keeps_value = [&](PositionView target, const Integer& points, bool again) {
      const Position key = expander_.KeyOf(target);
      const Score needed = PointsScale::Down(value, points, again);
      const Score beta = again ? needed : Score{.finite = needed.finite + 1};
      const Bounds<Score> found = search_.Run(key, PointsScale::Before(beta), beta);
      const bool keeps = (found.lower >= beta) == again;
      // No move is worth more than the position, so this one's value is exact.
      if (keeps) search_.Assume(key, {needed, needed});
      return keeps;
    };
    return RequireMove(FindMove(expander_.referee(), position, expander_.budget(), keeps_value));
  }

 private:
  Score Narrow(PositionView position, ProofListener* listener) {
    const Position key = expander_.KeyOf(position);
    Bounds<Score> bounds = search_.Known(key);
    Score guess = std::clamp(Score{}, bounds.lower, bounds.upper);
    for (int pass = 0; bounds.lower < bounds.upper; ++pass) {
      if (pass < kMostNullWindowPasses) {
        const Score beta = guess == bounds.lower ? Score{.finite = guess.finite + 1} : guess;
        bounds = bounds.Within(search_.Run(key, PointsScale::Before(beta), beta));
        guess = bounds.lower >= beta ? bounds.lower : bounds.upper;
      } else {
        bounds = bounds.Within(search_.Run(key, bounds.lower, bounds.upper));
      }
      if (listener != nullptr) listener->OnBounds(bounds.lower.IfFinite(), bounds.upper.IfFinite());
    }
    return bounds.lower;
  }

  Expander expander_;
  ScoreSearch search_;
};

}  // namespace

std::unique_ptr<Solver> NewScoreSolver(const Game& game, Budget& budget, const SearchTuning& tuning,
                                       VisitHook hook) {
  return std::make_unique<ScoreSolver>(game, budget, tuning, std::move(hook));
}

}  // namespace zermelo
