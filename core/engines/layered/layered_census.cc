#include "core/engines/layered/layered_census.h"

#include <mutex>

#include "core/engines/graph/list_expander.h"
#include "core/engines/layered/layered_game.h"
#include "core/engines/layered/tree_counter.h"

namespace zermelo {
namespace {

// A position may be in several layers, so these are counted once the layers are merged.
void CountDistinct(const Game& game, PositionSet& positions, const CensusOptions& options,
                   Budget& budget, Census& census) {
  const auto expanders = ListExpander::ForThreads(game, budget);
  std::mutex mutex;
  ValueCounts values;
  uint64_t endings = 0;
  budget.progress().SetPhase("counting");
  positions.Scan({.threads = budget.threads()}, [&](int worker, const PositionBatch& batch) {
    ValueCounts more_values;
    uint64_t more_endings = 0;
    for (size_t i = 0; i < batch.size(); ++i) more_values.Add(batch.sign(i));
    const auto count_endings = [&](const PackedList& /*keys*/, const Expansions& found) {
      for (size_t i = 0; i < found.edges().size(); ++i)
        more_endings += found.edges().is_ending(i) ? 1 : 0;
    };
    if (!options.depth) expanders[worker]->Expand(batch.positions(), count_endings);
    const std::scoped_lock lock(mutex);
    values += more_values;
    endings += more_endings;
  });
  census.positions = values.total();
  if (!options.depth) census.endings = endings;
  if (options.values) census.values = values;
}

}  // namespace

Census CountInSortedLayers(const Game& game, PositionView root, const Integer& margin,
                           const CensusOptions& options, const LayerSurvey& survey,
                           Budget& budget) {
  Census census;
  LayeredGame layers(game, root, survey, budget);
  layers.List(options.depth);
  if (options.depth) {
    for (const auto& [layer, run] : layers.state().listed) census.by_ply.push_back(run.size());
  } else {
    census.cyclic = layers.is_cyclic();
    if (!layers.is_cyclic()) CountTreeInLayers(layers, margin, census);
  }
  CountDistinct(game, *layers.TakePositions(options.values), options, budget, census);
  return census;
}

}  // namespace zermelo
