#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/base/integer.h"

namespace zermelo {

// What has been proved of the position asked about, short of the whole answer.
struct Known {
  // A first move whose outcome is proved.
  struct Move {
    std::string label;
    int sign = 0;  // Positive if the first player wins after it, negative if the second does.
  };

  static constexpr size_t kMostMoves = 100;
  static constexpr uint64_t kNever = UINT64_MAX;

  // 1 if the move wins for its maker, -1 if it loses, and 0 if it draws.
  int OutcomeOf(const Move& move) const { return turn == 0 ? move.sign : -move.sign; }

  // A sentence, or nothing if nothing is known.
  std::string Text() const;
  // `message`, and then that on a line of its own.
  std::string AppendedTo(const std::string& message) const;

  int turn = 0;
  std::optional<int> sign;  // Who wins, as in Move.
  // On the first player's total minus the second's.
  std::optional<Integer> score_at_least;
  std::optional<Integer> score_at_most;
  // For each player of a win/loss game: no win can be forced within this many plies, or kNever.
  std::array<uint64_t, 2> no_win_within{};
  std::vector<Move> moves;  // The latest kMostMoves.
  uint64_t move_count = 0;
};

}  // namespace zermelo
