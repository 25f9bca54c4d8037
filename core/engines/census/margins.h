// Two ways to count a scored game's tree by winner, where that depends on the way to an ending and
// not only on the ending. Each sets `first_wins`, `second_wins` and `draws`.

#pragma once

#include "core/engines/census/census.h"
#include "core/engines/census/state_space.h"
#include "core/engines/census/way_counter.h"

namespace zermelo {

// `ranges` and `tree.games` are a WayCounter's. Gives false if the margins are too large or too
// sparse, the games too many, or memory too short.
bool CountWinnersDensely(StateSpace& space, const TopologicalOrder& order,
                         const Array<MarginRange>& ranges, TreeCounts& tree);

// For any game. The first player leads by `margin` at the root.
void CountWinnersSparsely(StateSpace& space, const TopologicalOrder& order, const Integer& margin,
                          TreeCounts& tree);

}  // namespace zermelo
