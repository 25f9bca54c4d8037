#pragma once

#include <map>
#include <optional>
#include <vector>

#include "core/game/game.h"

namespace zermelo::testing {

// The simple thing that games with a frontier, and scored games with cycles, are checked against.
// The frontier is where a graph game gives UNKNOWN or has no end. It goes by the definitions, with
// sets that are grown or shrunk until they stop changing.
class FixedPoint {
 public:
  struct Edge {
    size_t target;
    Integer lead;  // What it adds to the first player's.
  };
  struct Node {
    Position position;
    bool is_frontier = false;
    std::optional<Integer> lead;  // At an ending.
    std::vector<Edge> edges;
  };

  FixedPoint(const Game& game, PositionView root);

  const std::vector<Node>& nodes() const { return nodes_; }
  bool HasCycleWithPoints() const;

  // For the player to move. Nothing if it depends on the frontier. REQUIRES: no such cycle.
  std::optional<Value> ValueOf(size_t node, Goal goal) const;
  // Win/loss games: the fewest plies in which the player can force a win.
  std::optional<int64_t> PliesToWin(size_t node, int player, bool wins_frontier) const;

 private:
  std::optional<Integer> SureGain(size_t node, int player) const;

  bool is_scored_;
  std::vector<Node> nodes_;
};

}  // namespace zermelo::testing
