#include "tests/core/support/minimax.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <utility>

namespace zermelo::testing {

Minimax::Minimax(const Game& game, PositionView root) : scored_(game.traits().scored) {
  Budget budget;
  const std::unique_ptr<Referee> referee = game.NewReferee(budget);
  for (std::vector<Position> unlisted = {CopyOf(root)}; !unlisted.empty();) {
    const Position position = unlisted.back();
    unlisted.pop_back();
    if (nodes_.contains(position)) continue;
    Node& node = nodes_[position] = {.outcome = referee->Ending(position)};
    if (node.outcome) continue;
    referee->Moves(position, [&](const MoveView& move) {
      node.edges.push_back(
          {CopyOf(move.target), move.points, TurnOf(move.target) == TurnOf(position)});
      unlisted.push_back(CopyOf(move.target));
      return true;
    });
  }
  for (bool changed = true; changed;) {
    std::vector<std::pair<Node*, Value>> settled;
    for (auto& [position, node] : nodes_) {
      if (node.value) continue;
      if (const std::optional<Value> value = TryToSettle(node)) settled.emplace_back(&node, *value);
    }
    for (auto& [node, value] : settled) node->value = value;
    changed = !settled.empty();
  }
}

std::optional<Value> Minimax::TryToSettle(const Node& node) const {
  if (node.outcome) {
    if (scored_) return Value{*node.outcome};
    return node.outcome == kDraw ? std::nullopt : std::optional(Value{*node.outcome, 0});
  }
  std::vector<Value> known;
  for (const Edge& edge : node.edges) {
    if (nodes_.at(edge.target).value) known.push_back(ValueOf(edge, Goal::kFastest));
  }
  for (const Value& value : known) {
    if (!scored_ && value.score == kWin) return value;
  }
  if (known.size() < node.edges.size()) return std::nullopt;
  return std::ranges::max(known, {}, [](const Value& v) { return std::pair(v.score, v.distance); });
}

Value Minimax::ValueOf(const Position& position, Goal goal) const {
  Value value = nodes_.at(position).value.value_or(Value{kDraw});
  if (goal == Goal::kValue) value.distance.reset();
  return value;
}

Value Minimax::ValueOf(const Edge& edge, Goal goal) const {
  return ValueOfMove(ValueOf(edge.target, goal), edge.points, edge.again);
}

namespace {

void ExpectBestMove(const Minimax& minimax, Solver& solver, Goal goal, bool scored,
                    const Position& position) {
  const std::vector<Minimax::Edge>& edges = minimax.nodes().at(position).edges;
  const Value value = minimax.ValueOf(position, goal);
  const size_t best = solver.BestMove(position);
  ASSERT_LT(best, edges.size());
  ASSERT_EQ(minimax.ValueOf(edges[best], goal), value);
  if (scored || goal == Goal::kFastest) {
    for (size_t i = 0; i < best; ++i) ASSERT_NE(minimax.ValueOf(edges[i], goal), value);
  } else if (minimax.ValueOf(position, Goal::kFastest) == Value{kWin, 1}) {
    ASSERT_EQ(minimax.ValueOf(edges[best], Goal::kFastest).distance, 1);
  }
}

}  // namespace

void ExpectAgreement(const Minimax& minimax, Solver& solver, Goal goal, bool scored,
                     uint64_t seed) {
  std::vector<Position> positions;
  for (const auto& [position, node] : minimax.nodes()) positions.push_back(position);
  std::ranges::shuffle(positions, std::mt19937_64(seed));
  for (const Position& position : positions) {
    const Value value = solver.Solve(position);
    ASSERT_EQ(value.score, minimax.ValueOf(position, goal).score) << "seed " << seed;
    ASSERT_EQ(value.distance, minimax.ValueOf(position, goal).distance) << "seed " << seed;
    if (minimax.nodes().at(position).outcome) continue;
    ASSERT_NO_FATAL_FAILURE(ExpectBestMove(minimax, solver, goal, scored, position))
        << "seed " << seed;
  }
}

}  // namespace zermelo::testing
