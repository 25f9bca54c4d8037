#include "core/engines/layered/layered_census.h"

#include <memory>
#include <vector>

#include "core/engines/layered/layered_game.h"
#include "core/engines/layered/tree_counter.h"

namespace zermelo {
namespace {

// A position may be in several layers, so these are counted once the layers are merged.
void CountDistinct(const Game& game, PositionSet& positions, const CensusOptions& options,
                   Budget& budget, Census& census) {
  struct Worker {
    Worker(const Game& game, Budget& budget)
        : expander(game, Expander::Turn::kKeep, budget), expansions(budget) {}

    Expander expander;
    Expansions expansions;
    ValueCounts values;
    uint64_t endings = 0;
  };
  std::vector<std::unique_ptr<Worker>> workers;
  while (std::ssize(workers) < budget.threads())
    workers.push_back(std::make_unique<Worker>(game, budget));
  budget.progress().SetPhase("counting");
  positions.Scan({.threads = budget.threads()}, [&](int number, const PositionBatch& batch) {
    Worker& worker = *workers[number];
    for (size_t i = 0; i < batch.size(); ++i) worker.values.Add(batch.sign(i));
    const Edges& edges = worker.expansions.edges();
    for (PackedList rest = batch.positions(game.traits().position_words);
         !options.depth && rest.count > 0; rest = rest.From(edges.size())) {
      worker.expansions.Expand(worker.expander, rest);
      for (size_t i = 0; i < edges.size(); ++i) worker.endings += edges.is_ending(i) ? 1 : 0;
    }
  });
  ValueCounts values;
  uint64_t endings = 0;
  for (const std::unique_ptr<Worker>& worker : workers) {
    values += worker->values;
    endings += worker->endings;
  }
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
