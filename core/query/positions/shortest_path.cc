#include "core/query/positions/shortest_path.h"

#include <algorithm>
#include <memory>
#include <stdexcept>

#include <mutex>
#include "core/engines/graph/list_expander.h"
#include "core/tables/positions/sorted_positions.h"

namespace zermelo {
namespace {

// The first of this depth that leads to `child`. REQUIRES: a scan of `level` gives no other depth.
Position FindParent(PositionSet& level, uint32_t depth, PositionView child,
                    const std::vector<std::unique_ptr<ListExpander>>& expanders) {
  std::mutex mutex;
  Position first;
  const auto seek = [&](const PackedList& keys, const Expansions& found) {
    const PackedList targets = found.targets();
    const std::span starts(found.edges().starts.begin(), found.edges().size());
    for (size_t move = 0; move < targets.count; ++move) {
      if (!SameWords({targets[move].words, targets[move].size}, child)) continue;
      const Packed key = keys[std::ranges::upper_bound(starts, move) - starts.begin() - 1];
      const PositionView parent(key.words, key.size);
      const std::scoped_lock lock(mutex);
      if (first.empty() || std::is_lt(ComparePositions(parent, first))) first = CopyOf(parent);
    }
  };
  level.Scan({static_cast<int>(expanders.size()), depth, depth + 1},
             [&](int worker, const PositionBatch& batch) {
               expanders[worker]->Expand(batch.positions(), seek);
             });
  if (first.empty()) throw std::logic_error("a position has no parent");
  return first;
}

}  // namespace

std::vector<Position> FindShortestPath(const Game& game, PositionSet& positions, PositionView last,
                                       uint32_t depth, Budget& budget) {
  if (depth == 0) return {};
  budget.progress().SetPhase("finding a line to the witness");
  std::map<uint32_t, SortedPositions> levels;
  if (!positions.is_by_depth()) {
    const auto by_depth = [&](int /*worker*/, const PositionBatch& batch,
                              std::span<std::optional<uint32_t>> groups) {
      for (size_t i = 0; i < batch.size(); ++i) {
        if (batch.depth(i) < depth) groups[i] = batch.depth(i);
      }
    };
    levels = SortPositions(positions, {.threads = budget.threads()}, by_depth, budget);
  }
  const auto expanders = ListExpander::ForThreads(game, budget);
  std::vector<Position> path = {CopyOf(last)};
  while (--depth > 0) {
    path.push_back(
        FindParent(levels.empty() ? positions : levels.at(depth), depth, path.back(), expanders));
  }
  std::ranges::reverse(path);
  return path;
}

}  // namespace zermelo
