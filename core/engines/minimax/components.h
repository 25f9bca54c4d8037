#pragma once

#include "core/base/array.h"
#include "core/engines/minimax/game_graph.h"

namespace zermelo {

// The strongly connected components of a graph: two vertices share one if each can reach the other.
struct Components {
  explicit Components(const GameGraph& graph);

  // Every vertex. Those of a component lie together, after all that they lead to.
  Array<GameGraph::Id> order;
  // For each vertex, the place in `order` at which its component begins.
  Array<GameGraph::Id> of;
};

bool HasCycle(const GameGraph& graph);

}  // namespace zermelo
