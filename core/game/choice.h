// The ways in which solvers pick a best move.

#pragma once

#include <cstddef>
#include <optional>

#include "absl/functional/function_ref.h"
#include "core/game/position.h"
#include "core/game/referee.h"
#include "core/game/solver.h"

namespace zermelo {

using MoveTest = absl::FunctionRef<bool(PositionView target, const Integer& points, bool again)>;

// The index of the first move that passes `test`, which may call the referee. The second move is
// not made, as that can be dear, unless the first fails.
std::optional<size_t> FindMove(Referee& referee, PositionView position, Budget& budget,
                               MoveTest test);

// Win/loss games: the first move that ends the game in its maker's favour.
std::optional<size_t> FindImmediateWin(Referee& referee, PositionView position, Budget& budget);

// The first move that `solver` says is worth as much as the position is.
size_t FirstMoveKeepingValue(Solver& solver, Referee& referee, PositionView position,
                             Budget& budget);

// Some move always keeps the value, unless the rules call positions symmetric that are not.
size_t RequireMove(std::optional<size_t> found);

}  // namespace zermelo
