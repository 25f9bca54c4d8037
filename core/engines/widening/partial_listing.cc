#include "core/engines/widening/partial_listing.h"

#include <cstdlib>

#include "core/engines/census/numbered_positions.h"
#include "core/engines/widening/region.h"

namespace zermelo {
namespace {

// A new graph numbers its positions breadth first.
class PartialListing final : public NumberedPositions {
 public:
  PartialListing(const Game& game, PositionView root, Budget& budget)
      : NumberedPositions(budget),
        graph_(std::make_unique<Expander>(game, Expander::Turn::kKeep, budget), Goal::kFastest),
        is_scored_(game.traits().scored),
        scale_(graph_.scale()) {
    budget.progress().SetPhase("listing positions");
    budget.progress().NoteEngine("census of a graph, with bounds");
    Region region(graph_);
    region.Explore(graph_.Add(root), {.takes_all = true});
    for (const Id end : region.depth_ends()) EndDepth(end);
    is_cyclic_ = region.IsCyclic();
    budget.progress().SetPhase("solving every position");
    region.Solve();
    for (Id id = 0; id < graph_.size(); ++id) layout_.Admit(graph_.key(id).size());
    graph_.expander().ReportVisits();
  }

  KeyLayout layout() const override { return layout_; }

  Census Count(bool values) const {
    Census census = {.positions = graph_.size(), .endings = 0, .cyclic = is_cyclic_};
    ValueCounts counts;
    for (Id id = 0; id < graph_.size(); ++id) {
      const BoundsGraph::Node& node = graph_[id];
      *census.endings += node.state == BoundsGraph::State::kEnding ? 1 : 0;
      census.unfollowed += node.state == BoundsGraph::State::kUnknown ? 1 : 0;
      if (IsKnown(id)) counts.Add(SignOfWorth(node.sure[TurnOf(graph_.key(id))]));
    }
    if (values) census.values = counts;
    return census;
  }

 private:
  using Id = BoundsGraph::Id;

  bool IsKnown(Id id) const {
    const auto [first, second] = graph_[id].sure;
    return is_scored_ ? first == -second : SignOfWorth(first) == -SignOfWorth(second);
  }

  void Read(uint32_t depth, uint64_t first, uint64_t end, PositionBatch& batch) const override {
    for (auto id = static_cast<Id>(first); id < end; ++id) {
      const PositionView position = graph_.key(id);
      const Worth worth = graph_[id].sure[TurnOf(position)];
      if (!IsKnown(id)) {
        batch.Add(position, kUnknownCode, depth);
      } else if (is_scored_) {
        batch.AddScored(position, *scale_.ScoreOf(worth), depth);
      } else {
        const int64_t size =
            graph_.IsDecided(id) ? kBest - std::abs(worth) + 1 : kUnknownDistanceCode;
        batch.Add(position, SignOfWorth(worth) * size, depth);
      }
    }
  }

  BoundsGraph graph_;
  bool is_scored_;
  const ValueScale& scale_;
  bool is_cyclic_ = false;
  KeyLayout layout_;
};

}  // namespace

Census CountAroundUnknown(const Game& game, PositionView root, bool values, Budget& budget) {
  return PartialListing(game, root, budget).Count(values);
}

std::unique_ptr<PositionSet> ListAroundUnknown(const Game& game, PositionView root,
                                               Budget& budget) {
  return std::make_unique<PartialListing>(game, root, budget);
}

}  // namespace zermelo
