#include "core/query/positions/shortest_path.h"

#include <algorithm>
#include <memory>
#include <stdexcept>

#include "core/engines/graph/expansions.h"
#include "core/tables/positions/sorted_positions.h"

namespace zermelo {
namespace {

class ParentFinder {
 public:
  ParentFinder(const Game& game, Budget& budget) : width_(game.traits().position_words) {
    while (std::ssize(workers_) < budget.threads()) {
      workers_.push_back(std::make_unique<Worker>(game, budget));
    }
  }

  // REQUIRES: a scan of `level` for that depth gives no other.
  Position Find(PositionSet& level, uint32_t depth, PositionView child) {
    level.Scan(
        {static_cast<int>(workers_.size()), depth, depth + 1},
        [&](int worker, const PositionBatch& batch) { Seek(batch, child, *workers_[worker]); });
    Position parent;
    for (const std::unique_ptr<Worker>& worker : workers_) {
      if (!worker->parent.empty()) KeepFirst(worker->parent, parent);
      worker->parent.clear();
    }
    if (parent.empty()) throw std::logic_error("a position has no parent");
    return parent;
  }

 private:
  struct Worker {
    Worker(const Game& game, Budget& budget)
        : expander(game, Expander::Turn::kKeep, budget), expansions(budget) {}

    Expander expander;
    Expansions expansions;
    Position parent;
  };

  static void KeepFirst(PositionView found, Position& first) {
    if (first.empty() || std::is_lt(ComparePositions(found, first))) first = CopyOf(found);
  }

  void Seek(const PositionBatch& batch, PositionView child, Worker& worker) const {
    const Edges& edges = worker.expansions.edges();
    for (PackedList rest = batch.positions(width_); rest.count > 0;
         rest = rest.From(edges.size())) {
      worker.expansions.Expand(worker.expander, rest);
      const PackedList targets = worker.expansions.targets();
      for (size_t move = 0; move < targets.count; ++move) {
        if (!SameWords({targets[move].words, targets[move].size}, child)) continue;
        const size_t* starts = edges.starts.begin();
        const Packed parent =
            rest[std::upper_bound(starts, starts + edges.size(), move) - starts - 1];
        KeepFirst({parent.words, parent.size}, worker.parent);
      }
    }
  }

  size_t width_;
  std::vector<std::unique_ptr<Worker>> workers_;
};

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
  ParentFinder finder(game, budget);
  std::vector<Position> path = {CopyOf(last)};
  while (--depth > 0) {
    path.push_back(finder.Find(levels.empty() ? positions : levels.at(depth), depth, path.back()));
  }
  std::ranges::reverse(path);
  return path;
}

}  // namespace zermelo
