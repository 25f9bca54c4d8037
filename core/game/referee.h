#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "absl/functional/function_ref.h"
#include "core/base/integer.h"
#include "core/game/move_list.h"
#include "core/game/position.h"
#include "core/kernels/kernel.h"

namespace zermelo {

// Outcomes are always for the player to move. A win/loss game has these three. In a scored game, a
// positive outcome is added to the mover's total, and a negative one (as its size) to the other's.
inline constexpr int kWin = 1;
inline constexpr int kDraw = 0;
inline constexpr int kLoss = -1;

// A legal move. Everything in it is valid only during the visit.
struct MoveView {
  PositionView target;                     // Its turn is unchanged if the mover goes again.
  const Integer& points;                   // Added to the mover's total.
  absl::FunctionRef<std::string()> label;  // Made only when somebody asks.
};

// Returns whether it wants the next move. It must not call the Referee, and may throw.
using MoveVisitor = absl::FunctionRef<bool(const MoveView&)>;

// Appends a move from `position`, as Referee::ListMoves does.
inline void ListMove(PositionView position, const MoveView& move, bool keeps_turn,
                     MoveList& moves) {
  moves.Add(move.target, move.points, TurnOf(move.target) == TurnOf(position));
  if (!keeps_turn) moves.DropTurn(moves.size() - 1);
}

// Applies one game's rules. It holds scratch space, so each thread has its own. Any call may throw
// Error, if the rules fail or the budget runs out, and the Referee stays usable afterwards.
class Referee {
 public:
  virtual ~Referee() = default;

  // Whether the rules give UNKNOWN here: play is not followed further, and nobody knows how it
  // would end. Result or Stuck then throws Error::UnknownOutcome, so whatever does not ask this
  // first gives no answer.
  virtual bool IsUnknown(PositionView /*position*/) { return false; }

  // Asked first: the outcome, if the game is over whatever moves there might be.
  virtual std::optional<Integer> Result(PositionView /*position*/) { return std::nullopt; }

  // Visits the moves in the rules' order, doing no work for those after the visitor has had enough.
  // Requires that Result gave nothing.
  virtual void Moves(PositionView position, MoveVisitor visit) = 0;

  // As Moves, from the move with index `first` on.
  virtual void MovesFrom(PositionView position, size_t first, MoveVisitor visit);

  // How many moves there are, if that is known without making them.
  virtual std::optional<size_t> CountMoves(PositionView /*position*/) { return std::nullopt; }

  // Appends the moves that MovesFrom visits to `moves`, outside which `position` must lie. Unless
  // it `keeps_turn`, every target gets turn 0.
  virtual void ListMoves(PositionView position, size_t first, bool keeps_turn, MoveList& moves);

  // The outcome when there is no move.
  virtual Integer Stuck(PositionView position) = 0;

  // What the end of a scored game adds to the first player's total and to the second's, if the
  // rules give both. The outcome is then the mover's less the other's. Requires that the game is
  // over.
  virtual std::optional<std::array<Integer, 2>> FinalPoints(PositionView /*position*/) {
    return std::nullopt;
  }

  // Replaces a position by the representative of those symmetric to it, with the same turn.
  // Called only if Traits::has_symmetry.
  virtual void Canonicalize(Position& /*position*/) {}

  // Does the job of a kernel with compiled code, or else calls `plainly` with a referee of the same
  // game. See run_kernel.h.
  virtual void RunKernel(Kernel /*kernel*/, void* /*job*/,
                         absl::FunctionRef<void(Referee&)> plainly) {
    plainly(*this);
  }

  // The position as text, which may span lines.
  virtual std::string Show(PositionView position) = 0;

  // These two require that Result gave nothing. There must be a move with that index.
  bool HasMove(PositionView position);
  std::string LabelOf(PositionView position, size_t index);
  // The outcome if the game is over for either reason.
  std::optional<Integer> Ending(PositionView position);
};

}  // namespace zermelo
