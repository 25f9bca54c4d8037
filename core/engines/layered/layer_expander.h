#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <memory>
#include <span>
#include <vector>

#include <stdexcept>
#include <utility>
#include "absl/functional/function_ref.h"
#include "core/base/error.h"
#include "core/engines/graph/expansions.h"
#include "core/engines/layered/ranking.h"
#include "core/runs/run.h"
#include "core/tables/positions/key_layout.h"

namespace zermelo {

// How a game's positions are made into keys and put in layers.
struct Layering {
  KeyLayout layout;
  Ranking ranking;
};

// A move that the Layering does not allow for.
struct MoveDoesNotFit : std::exception {
  MoveDoesNotFit(PositionView source, PositionView target)
      : from(CopyOf(source)), to(CopyOf(target)) {}

  Position from, to;
};

// The rules have failed at a position of this layer.
struct FailureInLayer : std::exception {
  FailureInLayer(Error cause, LayerId id, PositionView key)
      : error(std::move(cause)), layer(id), position(CopyOf(key)) {}

  Error error;
  LayerId layer;
  Position position;
};

// The game cannot be solved in layers. The message follows "since".
struct HasNoLayers : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Runs the rules on the positions of a layer, with all the threads.
class LayerExpander {
 public:
  // Some neighbouring records, with their moves.
  struct Piece {
    PositionView target(size_t move) const { return {targets[move].words, targets[move].size}; }
    // What a score from position i adds to the first player's lead.
    int64_t Lead(size_t i, int64_t score) const { return edges.turns[i] == 0 ? score : -score; }

    size_t block;  // The place of theirs in the run.
    const uint64_t* records;
    const Edges& edges;  // Without `targets`. No score has over 40 bits.
    PackedList targets;
    const LayerId* layers;  // Of the targets.
  };
  using Visit = absl::FunctionRef<void(int worker, const Piece&)>;

  // The game and the store must outlive it.
  LayerExpander(const Game& game, const BlockStore& store);

  // The position's key is last in each record. A worker gets the pieces of a block in order. Throws
  // any of the three above.
  void Expand(const Layering& layering, LayerId layer, const SortedRun& run, Visit visit);

  // How many threads share a run.
  int ThreadsFor(const SortedRun& run) const;

  Position KeyOf(PositionView position) { return workers_[0]->expander.KeyOf(position); }
  FieldReader& fields() { return *workers_[0]->fields; }
  const Traits& traits() const { return workers_[0]->expander.traits(); }

 private:
  struct Worker {
    Worker(const Game& game, const BlockStore& store);

    void Load(const KeyLayout& layout, std::span<const uint64_t> records, size_t width);
    void Expand(LayerId layer, const PackedList& sources);
    void PlaceTargets(const Layering& layering, LayerId layer, const PackedList& sources);

    Expander expander;
    std::unique_ptr<FieldReader> fields;
    BlockReader reader;
    Expansions expansions;
    Array<uint64_t> words;  // Of the positions of a block.
    Array<size_t> starts;
    Array<LayerId> layers;
  };

  std::vector<std::unique_ptr<Worker>> workers_;
};

}  // namespace zermelo
