#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <utility>

#include <vector>
#include "core/engines/layered/layer_checkpoint.h"
#include "core/engines/layered/layer_survey.h"
#include "core/tables/positions/sorted_positions.h"

namespace zermelo {

// Lists and solves every position of a game a layer at a time, with whatever does not fit in memory
// on disk. Any call may throw HasNoLayers, and a Fault if the rules fail.
class LayeredGame {
 public:
  // With a `checkpoint`, it goes on from what that holds, and keeps its work there. All must
  // outlive it.
  LayeredGame(const Game& game, PositionView root, const LayerSurvey& survey, Budget& budget,
              LayerCheckpoint* checkpoint = nullptr);

  // With a `depth`, it stops there, and its layers are plies.
  void List(std::optional<uint64_t> depth = std::nullopt);

  // Gives the positions, with their values if it `solves`. It uses the layers up. REQUIRES: List
  // has been called, and with a depth it does not solve.
  std::unique_ptr<SortedPositions> TakePositions(bool solves);

  // These are for after List.
  const LayerState& state() const { return state_; }
  bool is_cyclic() const { return !state_.repeats.empty(); }

  LayerExpander& expander() { return expander_; }
  BlockStore& store() { return *store_; }
  const Position& root() const { return root_; }

 private:
  void Restart(Layering layering);
  void ListPending(std::optional<uint64_t> depth);
  RecordFormat ListedFormat() const;
  std::optional<LayerId> FindEarlierRound(LayerId layer, const SortedRun& run);
  void Expand(LayerId layer, RecordSorter& sorter);
  std::vector<Position> PathTo(LayerId layer, const Position& position);
  void SolveAll(bool solves);
  void Save();

  Budget& budget_;
  LayerCheckpoint* checkpoint_;
  std::shared_ptr<BlockStore> store_;
  LayerExpander expander_;
  Position root_;
  bool is_nearly_by_ply_;
  LayerState state_;
  std::multimap<std::pair<uint64_t, uint64_t>, LayerId> rounds_;  // By size and first key.
};

}  // namespace zermelo
