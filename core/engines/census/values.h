// Solves every position of a StateSpace that has been explored.

#pragma once

#include "core/engines/census/census.h"
#include "core/engines/census/state_space.h"

namespace zermelo {

ValueCounts SolveBackward(StateSpace& space, const TopologicalOrder& order);

// For a win/loss game. A position from which neither player can force an end is a draw.
ValueCounts SolveWithCycles(StateSpace& space);

}  // namespace zermelo
