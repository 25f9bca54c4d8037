// Retrograde analysis. Values flow back from the leaves, those furthest from 0 first. A vertex is
// decided by the first move that favours its player, or else by the last of its moves. One that is
// never decided is worth 0, since its player can avoid every loss and force no gain.
//
// In a win/loss game a value shrinks by one with each ply, so the order is that of distance. In a
// scored game, points may raise a value on its way back. They are never won inside a strongly
// connected component, so those are solved in turn, with the moves that leave one as its leaves.

#include "core/engines/minimax/graph_solver.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

namespace zermelo {

GraphSolver::GraphSolver(const GameGraph& graph, ValueScale& scale)
    : graph_(graph),
      scale_(scale),
      budget_(graph.budget()),
      open_moves_(budget_),
      decided_(budget_),
      exits_(budget_) {
  if (scale.is_scored()) {
    components_.emplace(graph);
    for (Id vertex = 0; vertex < graph.size() && !move_with_points_; ++vertex) {
      for (const size_t move : graph.moves(vertex)) {
        if (!IsInside(vertex, move)) continue;
        has_cycles_ = true;
        if (graph.leads[move] != 0) move_with_points_ = {vertex, graph.targets[move]};
      }
    }
  }
  if (!scale.is_scored() || has_cycles_) FindParents();
  open_moves_.Resize(graph.size());
}

// In a scored game, only those of the same component.
void GraphSolver::FindParents() {
  const auto for_each_move = [&](auto take) {
    for (Id vertex = 0; vertex < graph_.size(); ++vertex) {
      budget_.Poll();
      for (const size_t move : graph_.moves(vertex)) {
        if (!components_ || IsInside(vertex, move)) take(vertex, graph_.targets[move]);
      }
    }
  };
  Parents& parents = parents_.emplace(graph_.size(), budget_);
  for_each_move([&](Id /*parent*/, Id child) { parents.Count(child); });
  parents.EndCounting();
  for_each_move([&](Id parent, Id child) { parents.Add(parent, child); });
}

std::vector<GraphSolver::Id> GraphSolver::WayRoundCycleWithPoints() const {
  std::vector<Id> way;
  if (!move_with_points_) return way;
  const auto [from, to] = *move_with_points_;
  AppendWay(0, from, way);
  AppendWay(to, from, way);
  return way;
}

// A shortest one, with both its ends.
void GraphSolver::AppendWay(Id from, Id to, std::vector<Id>& way) const {
  Array<Id> came_from(budget_, graph_.size());  // Plus 1.
  Array<Id> queue(budget_);
  queue.push_back(from);
  came_from[from] = from + 1;
  for (size_t next = 0; came_from[to] == 0; ++next) {
    for (const size_t move : graph_.moves(queue[next])) {
      const Id target = graph_.targets[move];
      if (came_from[target] != 0) continue;
      came_from[target] = queue[next] + 1;
      queue.push_back(target);
    }
  }
  const auto first = std::ssize(way);
  for (way.push_back(to); way.back() != from;) way.push_back(came_from[way.back()] - 1);
  std::reverse(way.begin() + first, way.end());
}

void GraphSolver::Solve(int player, Array<Worth>& values) {
  if (!components_) {
    SolveDistances(player, values);
    return;
  }
  const Array<Id>& order = components_->order;
  for (size_t first = 0, end = 0; first < order.size(); first = end) {
    while (end < order.size() && components_->of[order[end]] == first) ++end;
    if (graph_.is_leaf(order[first])) continue;
    SolveComponent({&order[first], end - first}, player, values);
  }
}

// One of the vertex's moves has turned out to be worth this, which is not 0.
bool GraphSolver::Decides(Id vertex, Worth worth, int player) {
  uint32_t& open = open_moves_[vertex];
  if (open == 0) return false;
  const bool favours_mover = (worth > 0) == std::cmp_equal(graph_.turns[vertex], player);
  open = favours_mover ? 0 : open - 1;
  return open == 0;
}

void GraphSolver::SolveDistances(int player, Array<Worth>& values) {
  const auto size_of = [&](Id vertex) { return std::abs(values[vertex]); };
  Array<Id> later_leaves(budget_);
  decided_.Truncate(0);
  for (Id vertex = 0; vertex < graph_.size(); ++vertex) {
    open_moves_[vertex] = static_cast<uint32_t>(graph_.moves(vertex).size());
    if (!graph_.is_leaf(vertex)) values[vertex] = 0;
    if (values[vertex] != 0) (size_of(vertex) == kBest ? decided_ : later_leaves).push_back(vertex);
  }
  std::ranges::sort(later_leaves, std::greater(), size_of);
  for (size_t next = 0, leaf = 0; next < decided_.size() || leaf < later_leaves.size();) {
    budget_.Poll();
    const bool takes_leaf =
        next == decided_.size() ||
        (leaf < later_leaves.size() && size_of(later_leaves[leaf]) >= size_of(decided_[next]));
    const Id child = takes_leaf ? later_leaves[leaf++] : decided_[next++];
    for (const Id parent : parents_->Of(child)) {
      if (!Decides(parent, values[child], player)) continue;
      values[parent] = scale_.Before(values[child], 0);
      decided_.push_back(parent);
    }
  }
}

// Of the moves that leave the vertex's component. It counts the others as open.
std::optional<Worth> GraphSolver::BestExit(Id vertex, int player, const Array<Worth>& values) {
  const bool is_own = std::cmp_equal(graph_.turns[vertex], player);
  std::optional<Worth> best;
  open_moves_[vertex] = 0;
  for (const size_t move : graph_.moves(vertex)) {
    if (IsInside(vertex, move)) {
      ++open_moves_[vertex];
      continue;
    }
    const Worth gain = player == 0 ? graph_.leads[move] : -graph_.leads[move];
    const Worth worth = scale_.Sum(values[graph_.targets[move]], gain);
    if (!best || scale_.Less(*best, worth) == is_own) best = worth;
  }
  return best;
}

void GraphSolver::SolveComponent(std::span<const Id> vertices, int player, Array<Worth>& values) {
  exits_.Truncate(0);
  for (const Id vertex : vertices) {
    budget_.Poll();
    const std::optional<Worth> exit = BestExit(vertex, player, values);
    if (open_moves_[vertex] == 0) {  // It is on no cycle.
      values[vertex] = exit.value_or(0);
      return;
    }
    values[vertex] = 0;
    if (exit) ++open_moves_[vertex];
    if (exit.value_or(0) != 0) exits_.push_back({*exit, vertex});
  }
  std::ranges::sort(exits_, [&](const Exit& a, const Exit& b) {
    return scale_.Less(std::abs(b.worth), std::abs(a.worth));
  });
  for (const auto [worth, first] : exits_) {
    decided_.Truncate(0);
    if (Decides(first, worth, player)) decided_.push_back(first);
    for (size_t next = 0; next < decided_.size(); ++next) {
      budget_.Poll();
      values[decided_[next]] = worth;
      for (const Id parent : parents_->Of(decided_[next])) {
        if (Decides(parent, worth, player)) decided_.push_back(parent);
      }
    }
  }
}

}  // namespace zermelo
