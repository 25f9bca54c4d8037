#pragma once

#include <cstdint>
#include <vector>

#include "core/game/game.h"
#include "core/tables/positions/position_set.h"

namespace zermelo {

// The positions on a shortest way from the set's root to one of its own, which has this depth. The
// root is left out. Each is the first of its depth that leads to the next.
std::vector<Position> FindShortestPath(const Game& game, PositionSet& positions, PositionView last,
                                       uint32_t depth, Budget& budget);

}  // namespace zermelo
