// What a census is asked, and what it finds.

#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include <memory>
#include "core/base/integer.h"
#include "core/tables/positions/position_set.h"

namespace zermelo {

struct CensusOptions {
  // Each of the first two is quicker than the next, and leaves the rest of the Census unspecified.
  enum class Wanted {
    kPositions,  // Census::positions.
    kGames,      // That, whether there is a tree, and TreeCounts::games.
    kEverything,
  };

  bool values = false;                  // Also solve every position.
  std::optional<uint64_t> depth;        // Stop after this many plies. Not with `values`.
  Wanted wanted = Wanted::kEverything;  // Nothing less with `depth`.
  bool lists = false;                   // Give the positions too. Not with `depth`.
};

// Counts of the game tree, in which a position appears once for each way of reaching it.
struct TreeCounts {
  bool operator==(const TreeCounts&) const = default;

  Integer nodes;
  Integer games;
  Integer first_wins;
  Integer second_wins;
  Integer draws;
  // Scored games: the widest margin that each side can win by with any play, else 0.
  std::optional<Integer> first_best;
  std::optional<Integer> second_best;
};

struct Census {
  bool operator==(const Census&) const = default;

  uint64_t positions = 0;           // Distinct, with whose turn it is, merged by symmetry.
  std::optional<uint64_t> endings;  // Absent with a depth, as is `cyclic`.
  std::optional<bool> cyclic;
  std::vector<uint64_t> by_ply;    // Distinct positions after 0, 1, ... plies. Empty if cyclic.
  std::optional<TreeCounts> tree;  // Absent with a depth, or if cyclic.
  std::optional<ValueCounts> values;
  // Positions at which the rules give UNKNOWN. If there are any, it has no `by_ply` or `tree`, and
  // `values` leaves out those that are not known.
  uint64_t unfollowed = 0;
};

struct Enumerated {
  Census census;
  std::unique_ptr<PositionSet> positions;  // If it lists them.
};

// Tests lower these, to reach every path with small games.
struct CensusTuning {
  // Threads share a list of positions that will take this long.
  std::chrono::microseconds worth_sharing{400};
  // A game that is still in layers when one has this many positions is counted a layer at a time.
  size_t wide_layer = 4096;
  // Whether moves are stored where that pays, or always made again.
  bool keeps_moves = true;
};

}  // namespace zermelo
