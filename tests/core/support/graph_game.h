// Games given as a table of nodes, so that tests can make any shape of game at random.

#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "core/game/definition.h"

namespace zermelo::testing {

struct GraphMove {
  std::vector<int> targets;  // One node, unless the graph splits.
  Integer points;
  bool again = false;
};

struct GraphNode {
  std::optional<Integer> result;
  std::vector<GraphMove> moves;  // Labelled "m0", "m1", ...
  Integer stuck = kLoss;
  bool fails = false;  // The rules throw when asked for its moves.
  bool is_unknown = false;
  bool is_endless = false;  // Its one move begins a line that never ends, or repeats.
};

struct Graph {
  std::vector<GraphNode> nodes;
  bool scored = false;
  bool splits = false;
  bool turn_matters = false;  // Then the second player's moves come from the next node's row.
  bool mirrored = false;      // Each node has a twin with its moves reversed, merged by symmetry.
};

struct Shape {
  bool scored = false;
  bool cyclic = false;
  bool splits = false;
  int nodes = 14;
  bool has_unknown = false;
  bool has_endless = false;
};

Graph RandomGraph(const Shape& shape, uint64_t seed);

// Leaves no points on any cycle.
void DropPointsOnCycles(Graph& graph);

// Whether it is past a node that `is_endless`.
bool IsOnEndlessLine(PositionView position);

// Its one field is `node`, which starts at 0.
std::shared_ptr<const Definition> DefineGraphGame(Graph graph);

}  // namespace zermelo::testing
