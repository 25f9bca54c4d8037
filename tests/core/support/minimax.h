#pragma once

#include <map>
#include <optional>
#include <vector>

#include "core/game/game.h"

namespace zermelo::testing {

// The simple thing that the engines are checked against. It lists every position as it comes, with
// no symmetry or pruning, and settles them in rounds: a win or loss in n plies is found in round n.
class Minimax {
 public:
  struct Edge {
    Position target;
    Integer points;
    bool again;
  };
  struct Node {
    std::optional<Integer> outcome;
    std::vector<Edge> edges;
    std::optional<Value> value;
  };

  Minimax(const Game& game, PositionView root);

  const std::map<Position, Node>& nodes() const { return nodes_; }
  Value ValueOf(const Position& position, Goal goal) const;
  Value ValueOf(const Edge& edge, Goal goal) const;

 private:
  std::optional<Value> TryToSettle(const Node& node) const;

  bool scored_;
  std::map<Position, Node> nodes_;
};

// Checks the value and the best move that `solver` gives for every position, in a seeded order.
void ExpectAgreement(const Minimax& minimax, Solver& solver, Goal goal, bool scored, uint64_t seed);

}  // namespace zermelo::testing
