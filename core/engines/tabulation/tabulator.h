#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "core/game/game.h"

namespace zermelo {

// Fills in the bytes of a direct WinnerTable for every key in turn, reachable or not, as a
// programmer would fill an array. That reads memory in order and shares out well, so it is many
// times cheaper for each position than a search, and wins where a search cannot avoid most of them.
//
// It only helps a search, and stores only what is true. A key is left unknown if it rests on one
// whose turn has not come, or if the rules fail there before they have given a winning move.
class Tabulator {
 public:
  using Duration = std::chrono::duration<double>;

  // Gives none unless the game's keys are numbers in ranges, which only fall, or only rise, along
  // `line`. `game` must outlive it.
  static std::optional<Tabulator> For(const Game& game, bool has_turn,
                                      std::span<const Position> line);

  // Goes on for `time`, on the threads of `budget`, which it does not poll. No other thread may be
  // using `codes`.
  void Continue(std::span<uint8_t> codes, std::chrono::nanoseconds time, Budget& budget);

  // It has reached the last key, or has stopped being of use.
  bool is_over() const { return is_over_; }
  // At its latest pace.
  Duration TimeLeft(int threads) const;

 private:
  struct FieldRange {
    size_t offset;
    uint64_t mask;
    uint64_t values;
  };
  class Slice;

  explicit Tabulator(const Game& game) : game_(&game) {}

  const Game* game_;
  int shift_ = 0;  // From a key's index to the key.
  uint64_t keys_ = 0;
  uint64_t reversal_ = 0;                  // The index of step i is i ^ this.
  std::vector<FieldRange> sparse_fields_;  // Those in which some bits stand for no value.

  uint64_t steps_done_ = 0;
  Duration thread_time_each_{20e-9};  // A guess, until some have been timed.
  int empty_slices_ = 0;              // In a row.
  bool is_over_ = false;
};

}  // namespace zermelo
