#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/base/integer.h"
#include "core/engines/tuning.h"
#include "core/game/game.h"

namespace zermelo {

struct CensusOptions {
  bool values = false;            // Also solve every position.
  std::optional<uint64_t> depth;  // Stop after this many plies. Not with `values`.
};

// Counts of the game tree, in which a position appears once for each way of reaching it.
struct TreeCounts {
  Integer nodes;
  Integer games;
  Integer first_wins;
  Integer second_wins;
  Integer draws;
  // Scored games: the widest margin that each side can win by with any play, else 0.
  std::optional<Integer> first_best;
  std::optional<Integer> second_best;
};

// Positions by their outcome for the player to move, leaving out points already won.
struct ValueCounts {
  uint64_t won = 0;
  uint64_t lost = 0;
  uint64_t drawn = 0;
};

struct Census {
  uint64_t positions = 0;           // Distinct, with whose turn it is, merged by symmetry.
  std::optional<uint64_t> endings;  // Absent with a depth, as is `cyclic`.
  std::optional<bool> cyclic;
  std::vector<uint64_t> by_ply;    // Distinct positions after 0, 1, ... plies. Empty if cyclic.
  std::optional<TreeCounts> tree;  // Absent with a depth, or if cyclic.
  std::optional<ValueCounts> values;
};

// Counts what can be reached from `root`, where the first player already leads by `margin`.
Census Enumerate(const Game& game, PositionView root, const Integer& margin,
                 const CensusOptions& options, Budget& budget, const SearchTuning& tuning = {});

}  // namespace zermelo
