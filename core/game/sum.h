// Games whose positions are sums of independent parts, where the last move wins, or else loses.
//
// Their rules are written for one part, as a Game with Traits::splits. Its Referee is given one
// part, but its Start and the targets of its moves are sums:
//
//     | turn | size of part 1 | words of part 1 ... | size of part 2 | words of part 2 ... | ...
//
// A part has turn 0, unless the Referee is asked for the second player's moves in a game where the
// turn matters. In a move's target the sum's turn is ignored. SumOfParts makes an ordinary Game of
// such rules.

#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/game/game.h"
#include "core/game/position.h"

namespace zermelo {

// `sum` starts as the one word that holds the turn.
inline void AppendPart(PositionView part, Position& sum) {
  sum.push_back(part.size());
  sum.insert(sum.end(), part.begin(), part.end());
}

template <typename Visitor>
void ForEachPart(PositionView sum, Visitor visit) {
  for (size_t at = 1; at < sum.size(); at += 1 + sum[at]) visit(sum.subspan(at + 1, sum[at]));
}

inline bool HasOnePart(PositionView sum) { return sum.size() > 1 && sum.size() == 2 + sum[1]; }

// The label of a move in the part with this number, counted from 1.
inline std::string LabelInSum(PositionView sum, size_t number, const std::string& label) {
  return HasOnePart(sum) ? label : std::to_string(number) + "/" + label;
}

// The game of one part, or `game` itself if it is no sum.
inline const Game& RulesOfPart(const Game& game) {
  const Game* part = game.part_game();
  return *(part != nullptr ? part : &game);
}

// Whether either player has a move in it.
bool IsLivePart(Referee& referee, PositionView part, bool turn_matters);

// Puts the parts in order, each made canonical by `parts` unless that is null. `sorted` is scratch.
void CanonicalizeSum(Referee* parts, Position& sum, std::vector<Position>& sorted);

// The game in which each move is made in one part. Parts in which nobody can move are dropped, and
// while there are several, labels are "part/label".
std::unique_ptr<const Game> SumOfParts(std::unique_ptr<const Game> part_game);

}  // namespace zermelo
