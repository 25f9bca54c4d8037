#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "core/engines/graph/parents.h"
#include "core/engines/minimax/components.h"
#include "core/engines/minimax/game_graph.h"

namespace zermelo {

// Finds the value of every vertex of a GameGraph from those of its leaves. Endless play is a draw,
// and adds nothing to a score.
class GraphSolver {
 public:
  using Id = GameGraph::Id;

  // Both must outlive it.
  GraphSolver(const GameGraph& graph, ValueScale& scale);

  // These two are for a scored game.
  bool has_cycles() const { return has_cycles_; }
  // A way from vertex 0 and then round a cycle on which points are won, or nothing if there is no
  // such cycle. REQUIRES: vertex 0 leads to every other.
  std::vector<Id> WayRoundCycleWithPoints() const;

  // `values` are for `player`. Those of the leaves are given, and it sets the rest.
  // REQUIRES: no cycle carries points.
  void Solve(int player, Array<Worth>& values);

 private:
  struct Exit {
    Worth worth;
    Id vertex;
  };

  void FindParents();
  bool IsInside(Id vertex, size_t move) const {
    return components_->of[graph_.targets[move]] == components_->of[vertex];
  }
  bool Decides(Id vertex, Worth worth, int player);
  void SolveDistances(int player, Array<Worth>& values);
  std::optional<Worth> BestExit(Id vertex, int player, const Array<Worth>& values);
  void SolveComponent(std::span<const Id> vertices, int player, Array<Worth>& values);
  void AppendWay(Id from, Id to, std::vector<Id>& way) const;

  const GameGraph& graph_;
  ValueScale& scale_;
  Budget& budget_;
  std::optional<Components> components_;
  std::optional<Parents> parents_;
  bool has_cycles_ = false;
  std::optional<std::pair<Id, Id>> move_with_points_;  // On a cycle.
  Array<uint32_t> open_moves_;                         // Of each vertex, or 0 once it is decided.
  Array<Id> decided_;
  Array<Exit> exits_;
};

}  // namespace zermelo
