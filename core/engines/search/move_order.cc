#include "core/engines/search/move_order.h"

#include <cmath>
#include <ranges>
#include <vector>

#include "core/base/random.h"
#include "core/engines/search/alpha_beta.h"

namespace zermelo {
namespace {

constexpr int kGames = 12;
constexpr size_t kMostPlies = 200;
constexpr uint64_t kMostPositions = 16384;  // For each game and order.
// The rules' own order may be a hint from their author, so a tie goes to it.
constexpr double kCheaper = 0.96;

// The positions before the end, or none if that is too far off.
std::vector<Position> RandomGame(Expander& expander, PositionView key, Random& random) {
  std::vector<Position> line;
  MoveList moves(expander.budget());
  for (Position at = CopyOf(key); !expander.Expand(at, moves); moves.Truncate(0)) {
    if (line.size() == kMostPlies) return {};
    line.push_back(at);
    at = CopyOf(moves.target(random.Below(moves.size())));
  }
  return line;
}

// What it has cost to solve the last position of the line, the last two, and so on while it can.
std::vector<uint64_t> CostsFromTheEnd(Expander& expander, const std::vector<Position>& line,
                                      bool backwards) {
  WinnerTable table(expander.key_shape(), expander.budget());
  AlphaBeta<WinnerTable> search(expander, table);
  std::vector<uint64_t> costs;
  for (const Position& key : std::views::reverse(line)) {
    for (search.Begin(key, 0, 1, {.backwards = backwards}); !search.Advance();) {
      if (search.positions() > kMostPositions) return costs;
      if (const auto blocked = search.blocked_by()) table.MakeRoom(*blocked);
    }
    costs.push_back(search.positions());
  }
  return costs;
}

// Of the cost backwards to the cost forwards, as far as either gets. The other's is then a bound.
double LogRatio(Expander& expander, const std::vector<Position>& line) {
  std::vector<uint64_t> forwards = CostsFromTheEnd(expander, line, false);
  std::vector<uint64_t> backwards = CostsFromTheEnd(expander, line, true);
  const size_t furthest = std::max({forwards.size(), backwards.size(), size_t{1}});
  forwards.resize(furthest, kMostPositions);
  backwards.resize(furthest, kMostPositions);
  return std::log(static_cast<double>(backwards.back()) / static_cast<double>(forwards.back()));
}

}  // namespace

bool IsBetterBackwards(Expander& expander, PositionView key) {
  Random random(0);
  double sum = 0;
  try {
    for (int game = 0; game < kGames; ++game)
      sum += LogRatio(expander, RandomGame(expander, key, random));
  } catch (const Error&) {
    return false;  // If it matters, the search itself will meet it.
  }
  return std::exp(sum / kGames) < kCheaper;
}

}  // namespace zermelo
