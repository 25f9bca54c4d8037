// Solves every position of a StateSpace that has been explored.

#pragma once

#include <memory>

#include "core/engines/census/census.h"
#include "core/engines/census/state_space.h"

namespace zermelo {

// What each position is worth to the first player, by its number.
struct GraphValues {
  explicit GraphValues(Budget& budget) : codes(budget), scores(budget), digits(budget) {}

  Array<int32_t> codes;           // In a win/loss game: see value_code.h.
  ChargedVector<Integer> scores;  // In a scored game.
  MemoryCharge digits;
  ValueCounts counts;
};

std::unique_ptr<GraphValues> SolveBackward(StateSpace& space, const TopologicalOrder& order);

// For a win/loss game. A position from which neither player can force an end is a draw.
std::unique_ptr<GraphValues> SolveWithCycles(StateSpace& space);

}  // namespace zermelo
