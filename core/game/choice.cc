#include "core/game/choice.h"

#include "core/base/error.h"
#include "core/game/fault.h"
#include "core/game/move_list.h"

namespace zermelo {

std::optional<size_t> FindMove(Referee& referee, PositionView position, Budget& budget,
                               MoveTest test) {
  MoveList moves(budget);
  for (size_t first = 0, wanted = 1;; first += wanted, wanted *= 32) {
    moves.Truncate(0);
    referee.MovesFrom(position, first, [&](const MoveView& move) {
      moves.Add(move.target, move.points, TurnOf(move.target) == TurnOf(position));
      return moves.size() < wanted;
    });
    for (size_t i = 0; i < moves.size(); ++i) {
      budget.Poll();
      if (Traced([&] { return test(moves.target(i), moves.points(i), moves.goes_again(i)); },
                 [&] { return std::vector{CopyOf(moves.target(i))}; })) {
        return first + i;
      }
    }
    if (moves.size() < wanted) return std::nullopt;
  }
}

std::optional<size_t> FindImmediateWin(Referee& referee, PositionView position, Budget& budget) {
  return FindMove(
      referee, position, budget, [&](PositionView target, const Integer& /*points*/, bool again) {
        return !referee.IsUnknown(target) && referee.Ending(target) == (again ? kWin : kLoss);
      });
}

size_t FirstMoveKeepingValue(Solver& solver, Referee& referee, PositionView position,
                             Budget& budget) {
  const Value value = solver.Solve(position);
  return RequireMove(FindMove(referee, position, budget,
                              [&](PositionView target, const Integer& points, bool again) {
                                const auto after = IfKnown([&] { return solver.Solve(target); });
                                return after && ValueOfMove(*after, points, again) == value;
                              }));
}

size_t RequireMove(std::optional<size_t> found) {
  if (found) return *found;
  throw Error(Reason::kBadRules,
              "no move keeps the value of the position: canonical must merge only positions that "
              "play alike");
}

}  // namespace zermelo
