#include "core/engines/sums/theory_solver.h"

#include <algorithm>
#include <tuple>

#include "core/engines/sums/sum_search.h"
#include "core/game/choice.h"

namespace zermelo {
namespace {

class TheorySolver final : public Solver {
 public:
  TheorySolver(const Game& game, SumTheory& theory, const char* engine, WorkLimit& work)
      : budget_(work.budget()),
        engine_(engine),
        referee_(game.NewReferee(budget_)),
        theory_(theory),
        search_(theory, work) {}

  Value Solve(PositionView sum) override {
    budget_.progress().NoteEngine(engine_);
    return {search_.MoverWins(Simplified(sum), TurnOf(sum)) ? kWin : kLoss};
  }

  // It prefers a move whose win is plain, and then the most promising, so the rest of a line is
  // quick. No part repeats, so any winning move makes progress.
  size_t BestMove(PositionView sum) override {
    if (Solve(sum).score == kLoss) return 0;
    if (const auto win = FindImmediateWin(*referee_, sum, budget_)) return *win;
    const int turn = TurnOf(sum);
    MoveList moves(budget_);
    referee_->ListMoves(sum, 0, /*keeps_turn=*/true, moves);
    std::vector<std::tuple<bool, SumTheory::Promise, int64_t>> ranks;
    for (size_t i = 0; i < moves.size(); ++i) {
      const Summands left = Simplified(moves.target(i));
      const std::optional<bool> reply_wins = search_.LookUp(left, 1 - turn);
      if (reply_wins != true)
        ranks.emplace_back(reply_wins.has_value(), theory_.PromiseOf(left, turn),
                           -static_cast<int64_t>(i));
    }
    std::ranges::sort(ranks, std::greater());
    for (const auto& [is_plain, promise, negative] : ranks) {
      if (Solve(moves.target(-negative)).score == kLoss) return -negative;
    }
    return RequireMove(std::nullopt);
  }

 private:
  Summands Simplified(PositionView sum) {
    Summands parts = theory_.Of(sum);
    theory_.Simplify(parts);
    return parts;
  }

  Budget& budget_;
  const char* engine_;
  std::unique_ptr<Referee> referee_;
  SumTheory& theory_;
  SumSearch search_;
};

}  // namespace

std::unique_ptr<Solver> NewTheorySolver(const Game& game, SumTheory& theory, const char* engine,
                                        WorkLimit& work) {
  return std::make_unique<TheorySolver>(game, theory, engine, work);
}

}  // namespace zermelo
