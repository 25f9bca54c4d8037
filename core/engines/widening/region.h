#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "core/engines/minimax/game_graph.h"
#include "core/engines/widening/bounds_graph.h"

namespace zermelo {

// The positions of a BoundsGraph that are nearest a root, solved together. Only this can see that
// play goes round for ever.
class Region {
 public:
  using Id = BoundsGraph::Id;

  struct Options {
    size_t most_positions = SIZE_MAX;
    // It is the only engine at work: it may use all the threads, and throws Fault where the rules
    // fail. Otherwise such a position counts as unexplored.
    bool is_alone = true;
    // It takes in every position, and not just those that may bear on the root.
    bool takes_all = false;
  };

  // `graph` must outlive it.
  explicit Region(BoundsGraph& graph);

  // Explores breadth first from `root`.
  void Explore(Id root, const Options& options);
  // Tightens the bounds of what was explored. Throws Repetition if a cycle carries points.
  void Solve();

  // In the order in which they were met, and where each depth ends in that.
  std::span<const Id> positions() const { return queue_; }
  std::span<const Id> depth_ends() const { return depth_ends_; }
  // Of a scored game, in any region so far.
  bool has_met_cycle() const { return has_met_cycle_; }
  // REQUIRES: it is whole, and has not been solved.
  bool IsCyclic();

 private:
  Id PlaceOf(Id id);
  void ExpandSlice(size_t first, size_t end, bool is_alone);
  GameGraph BuildGraph();
  std::vector<Position> PathTo(Id place) const;

  BoundsGraph& graph_;
  Array<Id> queue_;
  Array<Id> places_;  // For each position of the graph: if it is in queue_, where.
  Array<Id> depth_ends_;
  Array<Id> unexpanded_;
  size_t explored_ = 0;  // That many of queue_. The rest are leaves.
  bool is_whole_ = false;
  bool has_met_cycle_ = false;
};

}  // namespace zermelo
