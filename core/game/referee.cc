#include "core/game/referee.h"

namespace zermelo {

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

bool Referee::HasMove(PositionView position) {
  bool has_move = false;
  Moves(position, [&](const MoveView& /*move*/) {
    has_move = true;
    return false;
  });
  return has_move;
}

std::string Referee::LabelOf(PositionView position, size_t index) {
  std::string label;
  MovesFrom(position, index, [&](const MoveView& move) {
    label = move.label();
    return false;
  });
  return label;
}

std::optional<Integer> Referee::Ending(PositionView position) {
  if (std::optional<Integer> result = Result(position)) return result;
  if (HasMove(position)) return std::nullopt;
  return Stuck(position);
}

}  // namespace zermelo
