// The parts that answers share.

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/base/integer.h"
#include "core/game/position.h"

namespace zermelo {

enum class Winner { kFirst, kSecond, kDraw };

// The winner that the player with this turn hopes for.
inline Winner WinnerOf(int turn) { return turn == 0 ? Winner::kFirst : Winner::kSecond; }

// 1 if the first player wins, -1 if the second does, and 0 for a draw.
inline int SignOf(Winner winner) {
  return static_cast<int>(winner == Winner::kFirst) - static_cast<int>(winner == Winner::kSecond);
}

struct Verdict {
  Winner winner = Winner::kDraw;
  std::optional<Integer> score;     // Scored games: the first player's total minus the second's.
  std::optional<int64_t> distance;  // With Setup::fastest, if somebody wins: plies to the end.

  bool operator==(const Verdict&) const = default;
};

// One move of a line, in the detail that a person wants.
struct Step {
  int player = 0;  // 0 for the first.
  std::string move;
  Integer points;
  std::string position;  // After the move.
  Position packed;
};

// A game played out from the position asked about.
struct Line {
  std::vector<std::string> moves;
  std::vector<Step> steps;  // The first moves again, as many as were asked for.
  std::string end;          // The last position.
  bool repeats = false;     // It stops at a repeated position, not at the end of the game.
  bool is_unknown = false;  // It stops where the rules give UNKNOWN.
  std::optional<Integer> first_total;  // Scored games. Points won by Setup::after count.
  std::optional<Integer> second_total;
  Position packed_end;
};

// What is true of the position asked about, whatever the question.
struct Subject {
  std::string title;
  std::vector<std::string> parameters;  // Each as "name=value", defaults included.
  bool scored = false;
  int turn = 0;
  std::string position;
  Position packed;
  std::vector<std::string> notes;
  std::vector<std::string> after;  // The label of each move that Setup::after played.
};

}  // namespace zermelo
