// A census numbers the positions breadth first, and stores their moves while memory allows. It then
// goes forward through them in topological order, carrying the ways to reach each and the plies at
// which that happens, so the game tree is counted without being walked. Values are found in the
// opposite order, or by retrograde analysis if the positions have no such order.
//
// A game is in layers if every move leads to a position of the next ply. Breadth first is then a
// topological order, so the ways are carried along from the start, until a move shows otherwise. A
// large game in layers is handed to layers.h, which needs no numbers.

#include "core/engines/census/enumeration.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <numeric>
#include <span>
#include <utility>

#include "core/engines/census/graph_positions.h"
#include "core/engines/census/layers.h"
#include "core/engines/census/margins.h"
#include "core/engines/census/ply_counter.h"
#include "core/engines/census/state_space.h"
#include "core/engines/census/values.h"
#include "core/engines/census/way_counter.h"

namespace zermelo {
namespace {

bool WinsPoints(const Edges& edges) {
  return std::any_of(edges.points.begin(), edges.points.begin() + edges.targets.size(),
                     [](int64_t points) { return points != 0; });
}

// One pass of a counting sort, on numbers below `end`. Positions with close numbers have close
// targets, so a level in about that order touches far fewer pages at a time.
void SortRoughly(std::span<Edges::Id> ids, size_t end, Budget& budget) {
  constexpr size_t kBuckets = 4096;
  if (ids.size() < kBuckets / 4) return;
  const auto shift = std::bit_width(end / kBuckets);
  Array<uint32_t> starts(budget, kBuckets + 1);
  for (const Edges::Id id : ids) ++starts[(id >> shift) + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  Array<Edges::Id> unsorted(budget);
  unsorted.Append(ids);
  for (const Edges::Id id : unsorted) ids[starts[id >> shift]++] = id;
}

class Enumeration {
 public:
  using Id = StateSpace::Id;
  using Wanted = CensusOptions::Wanted;

  // It takes the space if it lists the positions.
  Enumeration(std::unique_ptr<StateSpace>& space, const Integer& margin,
              const CensusOptions& options, const CensusTuning& tuning)
      : owner_(space),
        space_(*space),
        budget_(space->budget()),
        is_scored_(space->traits().scored),
        margin_(margin),
        options_(options),
        tuning_(tuning),
        // A scored game is sorted whatever is wanted, since points on a cycle are an error.
        sorts_(!options.depth &&
               (options.wanted != Wanted::kPositions || options.values || is_scored_)),
        order_(budget_),
        entering_(budget_) {}

  Enumerated Run() {
    budget_.progress().SetPhase(phase());
    Array<Id> depth_ends(budget_);
    if (!sorts_ && !options_.depth) space_.DropEdges();
    StartWays(is_scored_);
    for (Id first = 0, end = 1; first < end; first = std::exchange(end, space_.size())) {
      order_.level_sizes.push_back(end - first);
      if (options_.lists) depth_ends.push_back(end);
      if (options_.depth && order_.level_sizes.size() > *options_.depth) break;
      if (std::optional<Enumerated> found = TryLayers(first)) return *std::move(found);
      ExploreLevel({first, end - first});
    }
    budget_.progress().NoteEngine("census of a graph");
    census_.positions = space_.size();
    if (order_.is_layered) {
      census_.by_ply.assign(order_.level_sizes.begin(), order_.level_sizes.end());
    } else if (options_.depth) {
      census_.by_ply = CountPliesToDepth(space_, *options_.depth);
    }
    if (sorts_) Finish();
    if (!options_.lists) return {std::move(census_)};
    return {std::move(census_),
            NewGraphPositions(std::move(owner_), depth_ends, std::move(values_))};
  }

 private:
  const char* phase() const { return options_.lists ? "listing positions" : "counting"; }

  void StartWays(bool has_points) {
    if (options_.depth || options_.wanted == Wanted::kPositions) return;
    ways_.emplace(margin_, has_points && options_.wanted == Wanted::kEverything, budget_);
  }

  // Gives the whole census, if the level from `first` on shows that layers.h suits the game.
  std::optional<Enumerated> TryLayers(Id first) {
    if (!order_.is_layered || is_scored_ || has_tried_layers_ ||
        space_.size() - first < tuning_.wide_layer) {
      return std::nullopt;
    }
    has_tried_layers_ = true;
    const PositionView root = space_[StateSpace::kRoot];
    for (Id id = 0; id < space_.size(); ++id) {
      if (space_[id].size() != root.size()) return std::nullopt;
    }
    std::optional<Enumerated> found = CountInLayers(space_.bulk(), root, options_, tuning_);
    if (!found) budget_.progress().SetPhase(phase());
    return found;
  }

  void ExploreLevel(IdList level) {
    const size_t end = level.first + level.count;
    const bool counts_entering = sorts_ && !order_.is_layered;
    space_.Explore(level, [&](const Edges& edges, Id numbered) {
      for (size_t i = 0; i < edges.size(); ++i) endings_ += edges.is_ending(i) ? 1 : 0;
      has_points_ = has_points_ || (is_scored_ && WinsPoints(edges));
      if (counts_entering) CountEntering(edges, numbered);
      order_.is_layered =
          order_.is_layered && std::ranges::all_of(edges.targets, [&](Id id) { return id >= end; });
      if (order_.is_layered && ways_) ways_->Follow(edges, numbered);
    });
    if (order_.is_layered) {
      if (ways_) ways_->ForgetBefore(static_cast<Id>(end));
      // Such a game has come far without needing them.
      if (!options_.values && !is_scored_ && end > kLargeGame) space_.DropEdges();
    } else if (sorts_ && !counts_entering) {
      ways_.reset();
      space_.InOrder({0, end}, [&](const Edges& edges) { CountEntering(edges, space_.size()); });
    }
  }

  void CountEntering(const Edges& edges, Id positions) {
    SizeScratch(entering_, positions);
    for (const Id target : edges.targets) ++entering_[target];
  }

  void Finish() {
    census_.endings = endings_;
    census_.cyclic = !order_.is_layered && !SortAndCount();
    entering_ = Array<uint32_t>(budget_);
    if (ways_ && !*census_.cyclic) CountTree();
    ways_.reset();
    const bool must_check_cycles = *census_.cyclic && has_points_;
    if (!options_.values && !must_check_cycles) return;
    budget_.progress().SetPhase("solving every position");
    values_ = *census_.cyclic ? SolveWithCycles(space_) : SolveBackward(space_, order_);
    if (options_.values) census_.values = values_->counts;
  }

  // Kahn's algorithm, a level at a time. Gives false if there is a cycle.
  bool SortAndCount() {
    budget_.progress().SetPhase(options_.lists ? "ordering positions" : "counting games");
    const Id size = space_.size();
    StartWays(has_points_);
    std::optional<PlyCounter> plies;
    if (options_.wanted == Wanted::kEverything) plies.emplace(size, budget_);
    order_.ids.Resize(size);
    order_.level_sizes.Truncate(0);
    size_t sorted = entering_[StateSpace::kRoot] == 0 ? 1 : 0;
    const auto count_ways = [&](const Edges& edges) {
      if (ways_) ways_->Follow(edges, size);
    };
    const auto sort_and_count_plies = [&](const Edges& edges) {
      for (const Id target : edges.targets) StartLoading(&entering_[target]);
      for (const Id target : edges.targets) {
        order_.ids[sorted] = target;  // Spares a branch.
        sorted += --entering_[target] == 0 ? 1 : 0;
      }
      if (plies) plies->Follow(edges);
    };
    for (size_t first = 0, end = sorted; first < end; first = std::exchange(end, sorted)) {
      budget_.progress().SetFraction(static_cast<double>(first) / size);
      order_.level_sizes.push_back(end - first);
      SortRoughly({&order_.ids[first], end - first}, size, budget_);
      space_.InOrder(order_.Slice(first, end - first), count_ways, sort_and_count_plies);
    }
    if (sorted < size) return false;
    if (plies) census_.by_ply = plies->ByPly();
    return true;
  }

  void CountTree() {
    TreeCounts& tree = census_.tree.emplace(ways_->tree(is_scored_));
    if (ways_->knows_winners()) return;
    const Array<MarginRange> ranges = ways_->TakeRanges();
    ways_.reset();
    budget_.progress().SetPhase("counting games by winner");
    if (!CountWinnersDensely(space_, order_, ranges, tree)) {
      CountWinnersSparsely(space_, order_, margin_, tree);
    }
  }

  static constexpr size_t kLargeGame = size_t{1} << 20;

  std::unique_ptr<StateSpace>& owner_;
  StateSpace& space_;
  Budget& budget_;
  bool is_scored_;
  const Integer& margin_;
  const CensusOptions& options_;
  const CensusTuning& tuning_;
  bool sorts_;
  bool has_tried_layers_ = false;

  Census census_;
  uint64_t endings_ = 0;
  bool has_points_ = false;  // Some move wins any.
  TopologicalOrder order_;
  Array<uint32_t> entering_;  // How many moves lead to each position from one that is not sorted.
  std::optional<WayCounter> ways_;
  std::unique_ptr<GraphValues> values_;
};

Enumerated EnumerateFrom(const Game& game, PositionView root, const Integer& margin,
                         const CensusOptions& options, Budget& budget, const CensusTuning& tuning) {
  if (!options.depth) {
    const double positions = game.LeastSizeFrom(root).positions;
    if (positions > 0) {
      budget.Require(positions * 8 * static_cast<double>(root.size() + 2),
                     fmt::format("a census of {:.2g} positions or more", positions));
    }
  }
  auto space = std::make_unique<StateSpace>(game, root, budget, tuning);
  try {
    return Enumeration(space, margin, options, tuning).Run();
  } catch (const Error& error) {
    if (error.reason() != Reason::kOutOfMemory || !space || !space->has_many_edges()) throw;
  }
  space->RestartWithoutEdges();
  return Enumeration(space, margin, options, tuning).Run();
}

}  // namespace

Census Enumerate(const Game& game, PositionView root, const Integer& margin,
                 const CensusOptions& options, Budget& budget, const CensusTuning& tuning) {
  return EnumerateFrom(game, root, margin, options, budget, tuning).census;
}

std::unique_ptr<PositionSet> ListInMemory(const Game& game, PositionView root, bool values,
                                          Budget& budget, const CensusTuning& tuning) {
  const CensusOptions options = {
      .values = values, .wanted = CensusOptions::Wanted::kPositions, .lists = true};
  return EnumerateFrom(game, root, 0, options, budget, tuning).positions;
}

}  // namespace zermelo
