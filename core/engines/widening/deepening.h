#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "core/engines/widening/bounds_graph.h"

namespace zermelo {

// Iterative deepening on a BoundsGraph. In a game with many moves it sees about twice as far as a
// Region of the same size.
class Deepening {
 public:
  using Id = BoundsGraph::Id;

  // `graph` must outlive it.
  explicit Deepening(BoundsGraph& graph);

  // For another root.
  void Restart();
  // Goes deeper, until it has done about this much work or the root is settled. It takes `others`
  // along, a ply less deep.
  void Run(Id root, std::span<const Id> others, uint64_t work, uint32_t most_depth = kMostDepth);

 private:
  static constexpr uint32_t kMostDepth = 1U << 24;

  // Whether the player can make sure of `need` within `depth` plies.
  struct Claim {
    Worth need;
    Id id;
    uint32_t depth;
  };
  struct Frame {
    Claim claim;
    size_t next_move;
  };

  bool Improve(Id id, uint32_t depth);
  Worth NextNeed(Id id);
  std::optional<bool> Test(const Claim& claim);
  std::optional<bool> LookUp(const Claim& claim);
  std::optional<bool> Enter(const Claim& claim);
  bool Leave();
  uint64_t KeyOf(Id id) const { return uint64_t{id} << 1 | static_cast<uint64_t>(player_); }

  BoundsGraph& graph_;
  Array<Frame> frames_;
  // The last claim that failed, for each position and player.
  WordIndex failed_index_;
  Array<Claim> failed_;
  int player_ = 0;
  uint64_t work_end_ = 0;
  uint32_t depth_ = 0;  // The plies to which all has been searched.
  uint32_t step_ = 1;
  uint64_t work_at_depth_ = 0;
  uint64_t work_before_ = 0;  // At all lesser depths.
};

}  // namespace zermelo
