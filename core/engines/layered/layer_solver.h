#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "core/engines/layered/layer_state.h"

namespace zermelo {

// Finds the values of a layer from those of later ones, in half of the store's memory.
class LayerSolver {
 public:
  // All must outlive it.
  LayerSolver(const LayerState& state, LayerExpander& expander, BlockStore& store);

  // Gives its PositionRecords. A move to a layer that is not solved counts as a draw.
  SortedRun Solve(LayerId layer);
  // The same, with every code 0.
  SortedRun LeaveUnsolved(LayerId layer);

 private:
  // Positions that wait for the values of their moves.
  struct Batch {
    Batch(size_t key_words, BlockStore& store);

    Array<uint64_t> records;  // Only an ending has its code yet.
    Array<uint32_t> move_counts;
    std::vector<std::pair<size_t, size_t>> blocks;  // Whence they came, and how many from each.
    Array<int64_t> leads;     // For each move, what it is worth to the first player.
    RecordBuckets requests;   // The place of a move in `leads`, and its target, by layer.
    Array<uint64_t> scratch;  // For sorting them.
    BlockReader reader;
    RunWriter writer;
  };

  void AppendRecords(LayerId layer, const uint64_t* listed, size_t count,
                     Array<uint64_t>& records) const;
  void Add(LayerId layer, const LayerExpander::Piece& piece, Batch& batch) const;
  void Finish(Batch& batch, std::vector<SortedRun>& parts) const;
  template <size_t kKeyWords>
  void LookUp(const SortedRun& solved, std::span<const uint64_t> requests, Batch& batch) const;
  void ChooseBestMoves(Batch& batch) const;

  const LayerState& state_;
  LayerExpander& expander_;
  KeyLayout layout_;
  bool is_scored_;
  size_t most_words_;  // In a batch.
  std::vector<Batch> batches_;
};

}  // namespace zermelo
