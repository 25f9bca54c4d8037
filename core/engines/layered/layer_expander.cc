#include "core/engines/layered/layer_expander.h"

#include <algorithm>

#include "core/base/parallel.h"

namespace zermelo {
namespace {

// There are at most 2^20 layers, so no total of such scores overflows.
void RequireSmallScores(const Edges& edges, size_t move_count) {
  constexpr int64_t kLimit = int64_t{1} << 40;
  const auto is_large = [](int64_t score) { return score < -kLimit || score > kLimit; };
  if (std::any_of(edges.points.begin(), edges.points.begin() + move_count, is_large) ||
      std::any_of(edges.outcomes.begin(), edges.outcomes.begin() + edges.size(), is_large)) {
    throw HasNoLayers("a score has over 40 bits");
  }
}

}  // namespace

LayerExpander::Worker::Worker(const Game& game, const BlockStore& store)
    : expander(game, Expander::Turn::kKeep, store.budget()),
      fields(game.NewFieldReader(store.budget())),
      reader(store),
      expansions(store.budget()),
      words(store.budget()),
      starts(store.budget()),
      layers(store.budget()) {}

void LayerExpander::Worker::Load(const KeyLayout& layout, std::span<const uint64_t> records,
                                 size_t width) {
  const size_t count = records.size() / width;
  SizeScratch(words, count * layout.most_words);
  SizeScratch(starts, count + 1);
  const uint64_t* key = records.data() + width - layout.key_words();
  for (size_t i = 0, end = 0; i < count; ++i) {
    const PositionView position = layout.Read(key + i * width);
    CopyFewWords(position.data(), position.size(), &words[end]);
    starts[i + 1] = end += position.size();
  }
}

void LayerExpander::Worker::Expand(LayerId layer, const PackedList& sources) {
  try {
    expansions.Expand(expander, sources);
  } catch (const Error& error) {
    if (error.ran_out()) throw;
    const Packed failed = sources[expansions.edges().size()];
    throw FailureInLayer(error, layer, {failed.words, failed.size});
  }
}

void LayerExpander::Worker::PlaceTargets(const Layering& layering, LayerId layer,
                                         const PackedList& sources) {
  const PackedList& targets = expansions.targets();
  SizeScratch(layers, targets.count);
  std::ranges::fill(layers, layer + 1);
  if (targets.width != 0 && layering.ranking.empty()) return;
  const int64_t own_rank = RankOfLayer(layer);
  for (size_t i = 0; i < expansions.edges().size(); ++i) {
    for (const size_t move : expansions.edges().moves(i)) {
      const PositionView target(targets[move].words, targets[move].size);
      const int64_t rank = layering.ranking.RankOf(target, *fields);
      if (rank < own_rank || !layering.layout.Fits(target.size())) {
        throw MoveDoesNotFit({sources[i].words, sources[i].size}, target);
      }
      if (rank > own_rank) layers[move] = FirstLayerOf(rank);
    }
  }
}

LayerExpander::LayerExpander(const Game& game, const BlockStore& store) {
  while (std::ssize(workers_) < store.threads()) {
    workers_.push_back(std::make_unique<Worker>(game, store));
  }
}

int LayerExpander::ThreadsFor(const SortedRun& run) const {
  return static_cast<int>(std::min(workers_.size(), run.blocks.size()));
}

void LayerExpander::Expand(const Layering& layering, LayerId layer, const SortedRun& run,
                           Visit visit) {
  constexpr size_t kPieceSize = 512;  // Positions whose moves stay in the cache.
  ParallelFor(ThreadsFor(run), run.blocks.size(), [&](int number, size_t block) {
    Worker& worker = *workers_[number];
    const size_t count = run.blocks[block]->count();
    const size_t width = run.blocks[block]->first().size();
    const std::span<const uint64_t> records = worker.reader.Read(*run.blocks[block]);
    worker.Load(layering.layout, records, width);
    const PackedList all = {worker.words.begin(), worker.starts.begin(), traits().position_words,
                            count};
    const Expansions& found = worker.expansions;
    for (size_t first = 0; first < count; first += found.edges().size()) {
      PackedList sources = all.From(first);
      sources.count = std::min(sources.count, kPieceSize);
      worker.Expand(layer, sources);
      if (traits().scored) RequireSmallScores(found.edges(), found.targets().count);
      worker.PlaceTargets(layering, layer, sources);
      visit(number, {block, &records[first * width], found.edges(), found.targets(),
                     worker.layers.begin()});
    }
  });
}

}  // namespace zermelo
