// It always expands the largest position that it has met. Where a set or a mask only fills up, that
// soon finds the full size, so what counts is growth in the second half of the work.

#include "core/engines/plan/growth_probe.h"

#include <algorithm>
#include <ranges>

#include "core/base/error.h"
#include "core/engines/widening/bounds_graph.h"

namespace zermelo {

bool KeepsGrowing(const Game& game, PositionView root, Budget& budget) {
  using Id = BoundsGraph::Id;
  constexpr uint64_t kWork = 6000;
  constexpr Id kMostPositions = 40'000;
  constexpr size_t kLeastGrowthWords = 2;
  if (game.traits().position_words != 0) return false;
  BoundsGraph graph(std::make_unique<Expander>(game, Expander::Turn::kKeep, budget), Goal::kValue);
  const auto is_smaller = [&](Id a, Id b) {
    const PositionView x = graph.key(a);
    const PositionView y = graph.key(b);
    if (x.size() != y.size()) return x.size() < y.size();
    return std::ranges::lexicographical_compare(std::views::reverse(x), std::views::reverse(y));
  };
  Array<Id> heap(budget);
  heap.push_back(graph.Add(root));
  size_t largest = 0;
  size_t largest_by_half = 0;
  while (graph.work() < kWork && graph.size() < kMostPositions) {
    if (heap.empty()) return false;
    std::ranges::pop_heap(heap, is_smaller);
    const Id id = heap.back();
    heap.Truncate(heap.size() - 1);
    largest = std::max(largest, graph.key(id).size());
    if (graph.work() < kWork / 2 && graph.size() < kMostPositions / 2) largest_by_half = largest;
    const Id first_new = graph.size();
    graph.Expand(id);
    for (Id added = first_new; added < graph.size(); ++added) {
      heap.push_back(added);
      std::ranges::push_heap(heap, is_smaller);
    }
  }
  return largest >= largest_by_half + kLeastGrowthWords;
}

}  // namespace zermelo
