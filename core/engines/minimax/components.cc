// Tarjan's algorithm, with its recursion as a stack of frames. A vertex is open from when the
// search enters it until its component is complete. Its low link is the least place, on the stack
// of open vertices, that it is known to reach.

#include "core/engines/minimax/components.h"

#include <algorithm>

namespace zermelo {

Components::Components(const GameGraph& graph)
    : order(graph.budget()), of(graph.budget(), graph.size()) {
  using Id = GameGraph::Id;
  struct Frame {
    size_t next_move;
    Id vertex;
    Id place;  // On the stack of open vertices, from 1.
  };
  constexpr Id kUnseen = 0;
  constexpr Id kClosed = UINT32_MAX;
  Budget& budget = graph.budget();
  Array<Id> low(budget, graph.size());
  Array<Id> open(budget);
  Array<Frame> frames(budget);
  order.MakeRoom(graph.size());
  const auto enter = [&](Id vertex) {
    budget.Poll();
    open.push_back(vertex);
    low[vertex] = static_cast<Id>(open.size());
    frames.push_back({graph.starts[vertex], vertex, low[vertex]});
  };
  const auto close = [&](Id place) {
    const auto first = static_cast<Id>(order.size());
    for (size_t i = place - 1; i < open.size(); ++i) {
      low[open[i]] = kClosed;
      of[open[i]] = first;
      order.push_back(open[i]);
    }
    open.Truncate(place - 1);
  };
  for (Id root = 0; root < graph.size(); ++root) {
    if (low[root] == kUnseen) enter(root);
    while (!frames.empty()) {
      Frame& frame = frames.back();
      if (frame.next_move == graph.starts[frame.vertex + 1]) {
        if (low[frame.vertex] == frame.place) close(frame.place);
        frames.Truncate(frames.size() - 1);
      } else if (const Id target = graph.targets[frame.next_move]; low[target] == kUnseen) {
        enter(target);
      } else {
        low[frame.vertex] = std::min(low[frame.vertex], low[target]);
        ++frame.next_move;
      }
    }
  }
}

bool HasCycle(const GameGraph& graph) {
  const Components components(graph);
  for (GameGraph::Id vertex = 0; vertex < graph.size(); ++vertex) {
    for (const size_t move : graph.moves(vertex)) {
      if (components.of[graph.targets[move]] == components.of[vertex]) return true;
    }
  }
  return false;
}

}  // namespace zermelo
