#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "core/base/integer.h"
#include "core/game/position.h"

namespace zermelo {

// What a position is worth to the player to move, with best play by both.
struct Value {
  // Scored games: the mover's further points minus the other's. Otherwise kWin, kDraw or kLoss.
  Integer score;
  // Plies to the end, if the goal is Goal::kFastest and somebody wins.
  std::optional<int64_t> distance;

  bool operator==(const Value&) const = default;
};

enum class Goal {
  kValue,    // Who wins, and the score if there is one.
  kFastest,  // Win/loss games: the winner also hurries and the loser holds out.
};

// What a move is worth to its maker, given the `value` of the position that it leads to.
inline Value ValueOfMove(Value value, const Integer& points, bool goes_again) {
  value.score = goes_again ? points + value.score : points - value.score;
  if (value.distance) ++*value.distance;
  return value;
}

// Is told what has been proved of a position while it is being solved.
class ProofListener {
 public:
  virtual ~ProofListener() = default;

  // Scored games. Either bound may still be unknown.
  virtual void OnBounds(const std::optional<Integer>& at_least,
                        const std::optional<Integer>& at_most) = 0;
  // Win/loss games: the move with this index loses, among those of the canonical position.
  virtual void OnLosingMove(size_t index) = 0;
  // The move with this index, among those of the position itself, is worth `score` to its maker.
  virtual void OnMove(size_t index, const Integer& score) = 0;
  // Win/loss games: the player with this turn can force a win.
  virtual void OnWin(int turn) = 0;
  // Or cannot within this many plies, which may be Known::kNever.
  virtual void OnNoWin(int turn, uint64_t plies) = 0;
};

// Finds the value of any position of one game, keeping what it learnt between calls. If a call
// throws, whatever was kept is still true. A value that depends on UNKNOWN is
// Error::UnknownOutcome. Not thread-safe.
class Solver {
 public:
  virtual ~Solver() = default;

  virtual Value Solve(PositionView position) = 0;

  virtual Value SolveWithListener(PositionView position, ProofListener& /*listener*/) {
    return Solve(position);
  }

  // Tells `listener` what later calls prove of `position` on the way, until this is called with
  // null.
  virtual void Watch(PositionView /*position*/, ProofListener* /*listener*/) {}

  // A hint that the successors of `position` are about to be asked for, to a solver that finds them
  // more cheaply together than one by one.
  virtual void PrepareChildren(PositionView /*position*/) {}

  // The index of a move that keeps the value of `position`, where the game must not be over.
  // In a scored game, or for Goal::kFastest, it is the first such move, unless an earlier one
  // cannot be judged or would put off the points for ever. Otherwise it is one that wins at once if
  // any does, and a winner who always follows it does reach the end.
  virtual size_t BestMove(PositionView position) = 0;
};

}  // namespace zermelo
