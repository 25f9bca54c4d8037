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
  bool has_scored_cycles = false;
};

std::unique_ptr<GraphValues> SolveBackward(StateSpace& space, const TopologicalOrder& order);

// Endless play is a draw, and adds nothing to a score. Throws Repetition if a cycle carries points.
std::unique_ptr<GraphValues> SolveWithCycles(StateSpace& space);

}  // namespace zermelo
