#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "core/engines/widening/bounds_report.h"
#include "core/engines/widening/deepening.h"
#include "core/engines/widening/region.h"

namespace zermelo {

// Solves a game that may have no end, or give UNKNOWN, by looking ever further from the position
// asked about. It finds any proof that is finite. Not thread-safe.
class WideningSearch final : public Solver {
 public:
  // `expander` must keep the turn.
  WideningSearch(std::unique_ptr<Expander> expander, Goal goal);

  Value Solve(PositionView position) override;
  // In a scored game with cycles, it may put off the points for ever: see PointCollector.
  size_t BestMove(PositionView position) override;
  void Watch(PositionView position, ProofListener* listener) override;

  bool IsDecided(PositionView position);
  // What the player with this turn is sure to gain on the other from there, in a scored game.
  std::optional<Integer> SureGain(PositionView position, int player);

  // These do about that much work beside another engine: on one thread, and passing over failures
  // of the rules. The first only deepens. The second throws Repetition as Solve does.
  void Deepen(PositionView position, uint64_t work);
  void Widen(PositionView position, uint64_t work);
  // Searches all lines of this many plies, or a million positions of them.
  void DeepenTo(PositionView position, uint32_t depth);

  // The indexes of the moves that may be best, without those known to lose if any is not. If all
  // are, it is the one that holds out longest. `lead` is the mover's so far.
  std::vector<size_t> HopefulMoves(PositionView position, const Integer& lead);

  bool has_met_cycle() const { return region_.has_met_cycle(); }
  uint64_t work() const { return graph_.work(); }
  uint64_t positions() const { return graph_.size(); }
  size_t bytes() const { return graph_.bytes(); }

 private:
  using Id = BoundsGraph::Id;
  using Options = ChargedVector<BoundsGraph::Option>;

  Id Begin(Id root);
  void Round(Id root, uint64_t work, bool is_alone);
  std::span<const Id> WatchedTargets();
  void Report();
  size_t SafestMove(const Options& options, int turn);
  bool IsWorth(const BoundsGraph::Option& move, int turn, Worth value);

  BoundsGraph graph_;
  Region region_;
  Deepening deepening_;
  std::optional<Id> root_;  // Of deepening_.
  uint64_t work_on_ties_ = 0;

  Position watched_;
  ProofListener* listener_ = nullptr;
  std::optional<BoundsReport> report_;  // Once there is work to report.
};

}  // namespace zermelo
