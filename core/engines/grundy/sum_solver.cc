#include "core/engines/grundy/sum_solver.h"

#include <optional>

#include "core/game/choice.h"
#include "core/game/sum.h"

namespace zermelo {
namespace {

class SumSolver final : public Solver {
 public:
  SumSolver(const Game& game, GrundyTable& grundy, Budget& budget)
      : budget_(budget),
        sums_(game.NewReferee(budget)),
        parts_(game.part_game()->NewReferee(budget)),
        grundy_(grundy) {}

  Value Solve(PositionView sum) override { return {grundy_.Of(sum) != 0 ? kWin : kLoss}; }

  size_t BestMove(PositionView sum) override {
    const uint32_t total = grundy_.Of(sum);
    if (total == 0) return 0;
    if (HasOnePart(sum)) {
      if (const auto win = FindImmediateWin(*sums_, sum, budget_)) return *win;
    }
    size_t index = 0;
    std::optional<size_t> found;
    ForEachPart(sum, [&](PositionView part) {
      if (found) return;
      const uint32_t wanted = grundy_.OfPart(part) ^ total;
      parts_->Moves(part, [&](const MoveView& move) {
        if (grundy_.Of(move.target) == wanted) found = index;
        ++index;
        return !found;
      });
    });
    return RequireMove(found);
  }

 private:
  Budget& budget_;
  std::unique_ptr<Referee> sums_;
  std::unique_ptr<Referee> parts_;
  GrundyTable& grundy_;
};

}  // namespace

std::unique_ptr<Solver> NewSumSolver(const Game& game, GrundyTable& grundy, Budget& budget) {
  return std::make_unique<SumSolver>(game, grundy, budget);
}

}  // namespace zermelo
