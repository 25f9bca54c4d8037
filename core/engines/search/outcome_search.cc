// Win, loss or draw. A win in n plies scores a large constant less n, so every bound that proves a
// win also limits its length. WinnerSearch asks only for the sign, with at most two null windows.
// DistanceSearch goes on with more of them until the bounds meet. Neither can value a cycle.

#include "core/engines/search/outcome_search.h"

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "core/engines/search/search.h"
#include "core/game/choice.h"

namespace zermelo {
namespace {

using Distance = DistanceScale::Score;
constexpr Distance kHorizon = DistanceScale::kHorizon;

// Whether the move is worth `score` to its maker, going by `ask(alpha, beta)` about its target.
template <typename Ask>
bool IsWorth(Distance score, bool again, Ask ask) {
  const Distance beta = DistanceScale::Down(score, 0, again) + (again ? 0 : 1);
  const Bounds<Distance> found = ask(beta - 1, beta);
  return again ? found.lower >= beta : found.upper < beta;
}

// Bounds that show who wins.
template <typename Table>
Bounds<Distance> ProveWinner(Search<Table>& search, PositionView key, ProofListener* listener) {
  const Bounds<Distance> bounds = search.Run(key, 0, 1, listener);
  return bounds.lower > 0 || bounds.upper < 0 ? bounds : bounds.Within(search.Run(key, -1, 0));
}

int SignOf(const Bounds<Distance>& bounds) {
  return static_cast<int>(bounds.lower > 0) - static_cast<int>(bounds.upper < 0);
}

class WinnerSearch final : public Solver {
 public:
  WinnerSearch(std::unique_ptr<Expander> expander, bool look_ahead, const SearchTuning& tuning)
      : expander_(std::move(expander)), search_(*expander_, {.look_ahead = look_ahead}, tuning) {}

  Value Solve(PositionView position) override { return {SignOf(Prove(position, nullptr))}; }
  Value SolveWithListener(PositionView position, ProofListener& listener) override {
    return {SignOf(Prove(position, &listener))};
  }

  // A winner takes a move that is proved to leave fewer plies, so cannot go round in circles. If
  // the table has forgotten that proof any winning move will do, but only once in each position.
  size_t BestMove(PositionView position) override {
    const Bounds<Distance> bounds = Prove(position, nullptr);
    if (bounds.upper < 0) return 0;
    std::optional<size_t> found;
    if (bounds.lower > 0)
      found = FindImmediateWin(expander_->referee(), position, expander_->budget());
    if (!found) found = FindMoveWorth(position, bounds.lower, /*may_search=*/false);
    if (found) return *found;
    if (bounds.lower > 0 && !guessed_.insert(CopyOf(position)).second) {
      search_.table().Clear();
      guessed_.clear();
      return BestMove(position);
    }
    return RequireMove(
        FindMoveWorth(position, std::min<Distance>(bounds.lower, 1), /*may_search=*/true));
  }

 private:
  Bounds<Distance> Prove(PositionView position, ProofListener* listener) {
    return ProveWinner(search_, expander_->KeyOf(position), listener);
  }

  std::optional<size_t> FindMoveWorth(PositionView position, Distance score, bool may_search) {
    return FindMove(expander_->referee(), position, expander_->budget(),
                    [&](PositionView target, const Integer& /*points*/, bool again) {
                      const Position key = expander_->KeyOf(target);
                      return IsWorth(score, again, [&](Distance alpha, Distance beta) {
                        return may_search ? search_.Run(key, alpha, beta) : search_.Known(key);
                      });
                    });
  }

  std::unique_ptr<Expander> expander_;
  Search<WinnerTable> search_;
  absl::flat_hash_set<Position> guessed_;
};

class DistanceSearch final : public Solver {
 public:
  DistanceSearch(std::unique_ptr<Expander> expander, const SearchTuning& tuning)
      : expander_(std::move(expander)), search_(*expander_, {.widen = true}, tuning) {}

  Value Solve(PositionView position) override { return ValueOf(Prove(position, nullptr)); }
  Value SolveWithListener(PositionView position, ProofListener& listener) override {
    return ValueOf(Prove(position, &listener));
  }

  size_t BestMove(PositionView position) override {
    const Distance score = Prove(position, nullptr);
    return RequireMove(FindMove(expander_->referee(), position, expander_->budget(),
                                [&](PositionView target, const Integer& /*points*/, bool again) {
                                  return IsWorth(score, again, [&](Distance alpha, Distance beta) {
                                    return search_.Run(expander_->KeyOf(target), alpha, beta);
                                  });
                                }));
  }

 private:
  static Value ValueOf(Distance score) {
    if (score == 0) return {kDraw};
    return {DistanceScale::Sign(score), kHorizon - std::abs(score)};
  }

  // A short win is far cheaper to prove than a long one, so the distance is sought from below.
  // Then bisection alternates with asking whether the best win so far can be bettered at all.
  Distance Prove(PositionView position, ProofListener* listener) {
    const Position key = expander_->KeyOf(position);
    Bounds<Distance> bounds = ProveWinner(search_, key, listener);
    const bool wins = SignOf(bounds) > 0;
    for (int pass = 0; bounds.lower < bounds.upper; ++pass) {
      const Distance least = kHorizon - (wins ? bounds.upper : -bounds.lower);
      const Distance most = kHorizon - (wins ? bounds.lower : -bounds.upper);
      const Distance plies = std::min(2 * least, pass % 2 == 0 ? most - 1 : (least + most) / 2);
      const Distance beta = wins ? kHorizon - plies : plies - kHorizon + 1;
      bounds = bounds.Within(search_.Run(key, beta - 1, beta));
    }
    return bounds.lower;
  }

  std::unique_ptr<Expander> expander_;
  Search<BoundsTable<DistanceScale>> search_;
};

}  // namespace

std::unique_ptr<Solver> NewOutcomeSearch(const Game& game, Goal goal, Budget& budget,
                                         const SearchTuning& tuning, VisitHook hook) {
  auto expander = std::make_unique<Expander>(game, Expander::Turn::kDropIfIrrelevant, budget);
  expander->SetVisitHook(std::move(hook));
  if (goal == Goal::kFastest) return std::make_unique<DistanceSearch>(std::move(expander), tuning);
  return std::make_unique<WinnerSearch>(std::move(expander), /*look_ahead=*/true, tuning);
}

std::unique_ptr<Solver> NewLazyWinnerSolver(std::unique_ptr<Referee> referee, const Traits& traits,
                                            Budget& budget) {
  return std::make_unique<WinnerSearch>(
      std::make_unique<Expander>(std::move(referee), traits, Expander::Turn::kDropIfIrrelevant,
                                 budget),
      /*look_ahead=*/false, SearchTuning());
}

}  // namespace zermelo
