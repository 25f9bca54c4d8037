#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/query/lines.h"
#include "core/query/query_context.h"
#include "core/query/verdict.h"

namespace zermelo {

struct MatchOptions {
  // "perfect", "random", or a player that the game offers.
  std::string first = "perfect";
  std::string second = "perfect";
  uint64_t games = 1;  // For each opening, with `each_opening`.
  uint64_t seed = 0;
  bool each_opening = false;  // Force each legal first move in turn.
  size_t steps = 0;           // How many moves of a single game to give in detail.
};

struct Tally {
  uint64_t games = 0;
  uint64_t first_wins = 0;
  uint64_t second_wins = 0;
  uint64_t draws = 0;
  uint64_t unfinished = 0;  // Stopped because a position kept coming back, or at UNKNOWN.
};

struct Opening {
  std::string move;
  Verdict verdict;  // With best play after it.
  Tally tally;
};

struct Match {
  Tally tally;
  std::optional<PlayedGame> game;  // If a single game was asked for.
  std::vector<Opening> openings;
  bool has_unknown = false;  // A game stopped at UNKNOWN.
};

// The same options give the same games on every platform.
Match PlayMatch(QueryContext& context, const MatchOptions& options);

}  // namespace zermelo
