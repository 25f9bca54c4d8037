#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <memory>
#include <optional>

#include "core/game/game.h"

namespace zermelo {

// Chooses moves for a player who is sure to gain in a scored game that can repeat. Keeping the
// value is not enough there, since a player could do that for ever and never get the points. Not
// thread-safe.
class PointCollector {
 public:
  // What the player with this turn is sure to gain on the other from there, if anything is known.
  // That must not change, and some way of playing must secure it.
  using SureGain = std::function<std::optional<Integer>(PositionView, int player)>;

  // `game` and `budget` must outlive it.
  PointCollector(const Game& game, SureGain sure_gain, Budget& budget);
  ~PointCollector();

  // The move that soonest wins points or ends the game, and keeps the gain. Nothing unless the
  // player to move is sure of one.
  std::optional<size_t> BestMove(PositionView position);

 private:
  class Chase;

  const Game& game_;
  SureGain sure_gain_;
  Budget& budget_;
  std::array<std::unique_ptr<Chase>, 2> chases_;  // For each turn.
};

}  // namespace zermelo
