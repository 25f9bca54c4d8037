#include "core/engines/census/graph_positions.h"

#include <utility>

#include "core/engines/census/numbered_positions.h"

namespace zermelo {
namespace {

class GraphPositions final : public NumberedPositions {
 public:
  GraphPositions(std::unique_ptr<StateSpace> space, std::unique_ptr<GraphValues> values)
      : NumberedPositions(space->budget()), space_(std::move(space)), values_(std::move(values)) {
    space_->DropEdges();
    for (StateSpace::Id id = 0; id < space_->size(); ++id) layout_.Admit((*space_)[id].size());
  }

  KeyLayout layout() const override { return layout_; }
  bool has_scored_cycles() const override { return values_ && values_->has_scored_cycles; }

 private:
  void Read(uint32_t depth, uint64_t first, uint64_t end, PositionBatch& batch) const override {
    for (auto id = static_cast<StateSpace::Id>(first); id < end; ++id) {
      const PositionView position = (*space_)[id];
      const bool is_first = TurnOf(position) == 0;
      if (values_ == nullptr) {
        batch.Add(position, 0, depth);
      } else if (space_->traits().scored) {
        batch.AddScored(position, is_first ? values_->scores[id] : -values_->scores[id], depth);
      } else {
        batch.Add(position, is_first ? values_->codes[id] : -values_->codes[id], depth);
      }
    }
  }

  std::unique_ptr<StateSpace> space_;
  std::unique_ptr<GraphValues> values_;
  KeyLayout layout_;
};

}  // namespace

std::unique_ptr<PositionSet> NewGraphPositions(std::unique_ptr<StateSpace> space,
                                               const Array<StateSpace::Id>& depth_ends,
                                               std::unique_ptr<GraphValues> values) {
  auto positions = std::make_unique<GraphPositions>(std::move(space), std::move(values));
  for (const StateSpace::Id end : depth_ends) positions->EndDepth(end);
  return positions;
}

}  // namespace zermelo
