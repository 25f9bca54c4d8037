// The 100 game without reuse. Players take turns adding an unused number from 1..pool to a shared
// total, and whoever brings it to the target or beyond wins. If the numbers run out it is a draw.

#pragma once

#include <cstdint>
#include <vector>

#include "core/game/game.h"

namespace zermelo::can_i_win {

// Bit x of a position is set while the number x is free. Bit 0 is the turn, as always.
class Rules {
 public:
  Rules(int pool, const Integer& target);

  int pool() const { return pool_; }
  int64_t pool_sum() const { return int64_t{pool_} * (pool_ + 1) / 2; }
  bool can_be_reached() const { return target_ <= pool_sum(); }
  Traits traits() const {
    return {.position_words = all_.size(), .turn_matters = false, .always_ends = true};
  }

  // Every number free, and the first player to move.
  const Position& all_free() const { return all_; }

  // How much must still be added. The game is over unless this is positive.
  int64_t Needed(PositionView position) const;

  static bool IsFree(PositionView position, int number) {
    return (position[number / 64] >> number % 64 & 1) != 0;
  }
  // The largest free number below `limit`, or 0 if there is none.
  static int FreeBelow(PositionView position, int limit);
  int LargestFree(PositionView position) const { return FreeBelow(position, pool_ + 1); }
  // Ascending, as the moves are.
  static std::vector<int> FreeNumbers(PositionView position);

  // Takes a free number and passes the turn, or undoes that.
  static void Toggle(Position& position, int number) {
    position[number / 64] ^= uint64_t{1} << number % 64;
    position[0] ^= 1;
  }

 private:
  int pool_;
  int64_t target_;  // At least 1, since somebody has to move.
  Position all_;
};

// At least this many subsets of `numbers`, which ascend, have a sum below `limit`. It is exact
// unless that would be slow.
double CountSubsetsBelow(const std::vector<int>& numbers, int64_t limit);

}  // namespace zermelo::can_i_win
