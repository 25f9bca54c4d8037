// A region is a finite game of its own, whose leaves are the positions just outside it. It is
// solved once for each player, with every leaf worth the least that it may be to that player. If no
// leaf is left that more exploring could change, the bounds are final.

#include "core/engines/widening/region.h"

#include <algorithm>
#include <utility>

#include "core/engines/minimax/graph_solver.h"
#include "core/game/fault.h"

namespace zermelo {

using NodeState = BoundsGraph::State;

Region::Region(BoundsGraph& graph)
    : graph_(graph),
      queue_(graph.budget()),
      places_(graph.budget()),
      depth_ends_(graph.budget()),
      unexpanded_(graph.budget()) {}

// It joins the queue if it is not there.
Region::Id Region::PlaceOf(Id id) {
  Id& place = places_[id];
  if (place < queue_.size() && queue_[place] == id) return place;
  queue_.push_back(id);
  return place = static_cast<Id>(queue_.size() - 1);
}

void Region::Explore(Id root, const Options& options) {
  queue_.Truncate(0);
  depth_ends_.Truncate(0);
  places_.Extend(graph_.size(), 0);
  PlaceOf(root);
  is_whole_ = true;
  for (explored_ = 0; explored_ < std::min(queue_.size(), options.most_positions);) {
    const size_t end = std::min(queue_.size(), options.most_positions);
    depth_ends_.push_back(static_cast<Id>(end));
    ExpandSlice(explored_, end, options.is_alone);
    for (; explored_ < end; ++explored_) {
      const Id id = queue_[explored_];
      graph_.budget().Poll();
      if (graph_[id].state == NodeState::kFailed) {
        is_whole_ = false;
        if (options.is_alone) {
          Traced([&] { graph_.Refail(id); }, [&] { return PathTo(static_cast<Id>(explored_)); });
        }
      }
      for (const size_t move : graph_.moves(id)) {
        const Id target = graph_.target(move);
        if (options.takes_all || (!graph_.IsSettled(target) && graph_.Matters(id, move))) {
          PlaceOf(target);
        }
      }
    }
  }
  is_whole_ = is_whole_ && explored_ == queue_.size();
}

void Region::ExpandSlice(size_t first, size_t end, bool is_alone) {
  constexpr size_t kLeastInBulk = 256;
  unexpanded_.Truncate(0);
  for (size_t place = first; place < end; ++place) {
    graph_[queue_[place]].is_frontier() ? unexpanded_.push_back(queue_[place]) : graph_.AddWork();
  }
  if (is_alone && unexpanded_.size() >= kLeastInBulk) graph_.ExpandAll(unexpanded_);
  for (const Id id : unexpanded_) {
    if (graph_[id].is_frontier()) graph_.Expand(id);
  }
  places_.Extend(graph_.size(), 0);
}

// The vertices are the places in the queue, to which it adds the leaves.
GameGraph Region::BuildGraph() {
  GameGraph game(graph_.budget());
  const bool is_scored = graph_.scale().is_scored();
  for (size_t place = 0; place < queue_.size(); ++place) {
    graph_.budget().Poll();
    if (place >= explored_) {
      game.EndVertex(0);
      continue;
    }
    for (const size_t move : graph_.moves(queue_[place])) {
      game.targets.push_back(PlaceOf(graph_.target(move)));
      if (is_scored) game.leads.push_back(graph_.gain(move, 0));
    }
    game.EndVertex(graph_[queue_[place]].turn);
  }
  return game;
}

bool Region::IsCyclic() { return HasCycle(BuildGraph()); }

void Region::Solve() {
  const GameGraph game = BuildGraph();
  GraphSolver solver(game, graph_.scale());
  has_met_cycle_ = has_met_cycle_ || solver.has_cycles();
  std::vector<Position> way;
  for (const Id place : solver.WayRoundCycleWithPoints()) {
    way.push_back(CopyOf(graph_.key(queue_[place])));
  }
  if (!way.empty()) throw Repetition(kCycleCarriesPoints, std::move(way));

  Array<Worth> values(graph_.budget(), game.size());
  bool are_leaves_exact = true;
  for (const int player : {0, 1}) {
    for (Id place = 0; place < game.size(); ++place) {
      if (!game.is_leaf(place)) {
        values[place] = -values[place];  // Right for the second player, if the leaves are exact.
        continue;
      }
      const auto& sure = graph_[queue_[place]].sure;
      values[place] = sure[player];
      are_leaves_exact = are_leaves_exact && sure[0] == -sure[1];
    }
    if (player == 0 || !are_leaves_exact) solver.Solve(player, values);
    for (Id place = 0; place < explored_; ++place) {
      graph_.Raise(queue_[place], player, values[place]);
    }
  }
  for (Id place = 0; is_whole_ && place < explored_; ++place) graph_.MarkFinal(queue_[place]);
}

// Every position but the root was first met from an earlier one.
std::vector<Position> Region::PathTo(Id place) const {
  Id id = queue_[place];
  std::vector<Position> path = {CopyOf(graph_.key(id))};
  while (place-- > 0) {
    const auto leads_there = [&](size_t move) { return graph_.target(move) == id; };
    if (std::ranges::none_of(graph_.moves(queue_[place]), leads_there)) continue;
    id = queue_[place];
    path.push_back(CopyOf(graph_.key(id)));
  }
  std::ranges::reverse(path);
  return path;
}

}  // namespace zermelo
