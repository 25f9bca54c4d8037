#include "core/engines/census/layer_positions.h"

#include <utility>

#include "core/engines/census/numbered_positions.h"
#include "core/engines/census/winner_map.h"

namespace zermelo {
namespace {

class LayerPositions final : public NumberedPositions {
 public:
  LayerPositions(size_t words, std::vector<Layer> layers)
      : NumberedPositions(layers[0].words.budget()), words_(words), layers_(std::move(layers)) {
    for (uint64_t end = 0; const Layer& layer : layers_) EndDepth(end += layer.size());
  }

  KeyLayout layout() const override { return {words_}; }

 private:
  void Read(uint32_t depth, uint64_t first, uint64_t end, PositionBatch& batch) const override {
    const Layer& layer = layers_[depth];
    for (size_t i = first - StartOf(depth), last = end - StartOf(depth); i < last; ++i) {
      const PositionView position(&layer.words[i * words_], words_);
      const int64_t lead = layer.winners.empty() ? 0 : layer.winners[i] - WinnerMap::kDrawn;
      const int64_t code = SignOfCode(lead) * (WinnerMap::kFar + 1) - lead;
      batch.Add(position, (1 - 2 * int64_t{TurnOf(position)}) * code, depth);
    }
  }

  size_t words_;
  std::vector<Layer> layers_;
};

}  // namespace

std::unique_ptr<PositionSet> NewLayerPositions(size_t words, std::vector<Layer> layers) {
  return std::make_unique<LayerPositions>(words, std::move(layers));
}

}  // namespace zermelo
