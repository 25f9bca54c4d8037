#include "core/game/referee.h"

#include <algorithm>
#include <atomic>

namespace zermelo {

uint32_t MoveRanking::RankOf(PositionView position, PositionView target) const {
  const std::atomic_ref mark(const_cast<uint8_t&>(marks[target[0] >> shift]));
  return ranks[mark.load(std::memory_order_relaxed) +
               (TurnOf(target) == TurnOf(position) ? 256 : 0)];
}

void Referee::MovesFrom(PositionView position, size_t first, MoveVisitor visit) {
  if (first == 0) {
    Moves(position, visit);
    return;
  }
  size_t index = 0;
  Moves(position, [&](const MoveView& move) { return index++ < first || visit(move); });
}

void Referee::ListMoves(PositionView position, size_t first, bool keeps_turn, MoveList& moves) {
  MovesFrom(position, first, [&](const MoveView& move) {
    ListMove(position, move, keeps_turn, moves);
    return true;
  });
}

uint32_t Referee::BestRank(PositionView position, const MoveRanking& ranking) {
  uint32_t best = 0;
  Moves(position, [&](const MoveView& move) {
    best = std::max(best, ranking.RankOf(position, move.target));
    return best < ranking.enough;
  });
  return best;
}

std::optional<Integer> Referee::Ending(PositionView position) {
  if (std::optional<Integer> result = Result(position)) return result;
  bool can_move = false;
  Moves(position, [&](const MoveView& /*move*/) {
    can_move = true;
    return false;
  });
  if (can_move) return std::nullopt;
  return Stuck(position);
}

}  // namespace zermelo
