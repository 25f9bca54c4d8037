#include "tests/core/support/graph_game.h"

#include <algorithm>
#include <set>
#include <string>
#include <utility>

#include "core/base/error.h"
#include "core/base/random.h"
#include "core/game/sum.h"
#include "core/games/builtin.h"

namespace zermelo::testing {
namespace {

// | node | twin | turn |
uint64_t Pack(uint64_t node, uint64_t twin, uint64_t turn) { return node << 2 | twin << 1 | turn; }

constexpr uint64_t kFirstEndlessNode = 1 << 30;

class GraphReferee final : public Referee {
 public:
  explicit GraphReferee(const Graph& graph) : graph_(graph) {}

  bool IsUnknown(PositionView position) override { return NodeAt(position).is_unknown; }

  std::optional<Integer> Result(PositionView position) override {
    if (IsUnknown(position)) throw Error::UnknownOutcome();
    return NodeAt(position).result;
  }

  void Moves(PositionView position, MoveVisitor visit) override {
    const GraphNode& node = NodeAt(position);
    if (node.fails) throw Error(Reason::kBadRules, "the rules failed");
    if (node.is_endless) {
      const uint64_t next = std::max(kFirstEndlessNode, (position[0] >> 2) + 1);
      visit({Position{Pack(next, 0, TurnOf(position) ^ 1)}, 0, [] { return std::string("on"); }});
      return;
    }
    const bool is_twin = (position[0] & 2) != 0;
    for (size_t i = 0; i < node.moves.size(); ++i) {
      const size_t index = is_twin ? node.moves.size() - 1 - i : i;
      const GraphMove& move = node.moves[index];
      const uint64_t twin = graph_.mirrored ? i % 2 : 0;
      Position target = {0};
      if (graph_.splits) {
        for (const int part : move.targets) AppendPart(Position{Pack(part, twin, 0)}, target);
      } else {
        target = {Pack(move.targets[0], twin, TurnOf(position) ^ (move.again ? 0 : 1))};
      }
      if (!visit({target, move.points, [&] { return "m" + std::to_string(index); }})) return;
    }
  }

  Integer Stuck(PositionView position) override { return NodeAt(position).stuck; }
  void Canonicalize(Position& position) override { position[0] &= ~uint64_t{2}; }
  std::string Show(PositionView position) override { return std::to_string(position[0] >> 2); }

 private:
  const GraphNode& NodeAt(PositionView position) const {
    if (IsOnEndlessLine(position)) return endless_;
    const size_t row = (position[0] >> 2) + (graph_.turn_matters ? TurnOf(position) : 0);
    return graph_.nodes[std::min(row, graph_.nodes.size() - 1)];
  }

  const Graph& graph_;
  const GraphNode endless_ = {.is_endless = true};
};

class GraphGame final : public Game {
 public:
  explicit GraphGame(Graph graph) : graph_(std::move(graph)) {}

  Traits traits() const override {
    return {.scored = graph_.scored,
            .position_words = 1,
            .turn_matters = graph_.turn_matters,
            .has_symmetry = graph_.mirrored,
            .splits = graph_.splits};
  }

  Position Start(const NamedData& fields, int turn, Budget& /*budget*/) const override {
    const Position start = {Pack(IntegerOr(fields, "node", 0).small(), 0, turn)};
    return graph_.splits ? Position{0, 1, start[0]} : start;
  }

  std::vector<Datum> Parameters() const override { return {}; }
  std::vector<Datum> Fields(PositionView position) const override {
    return {Datum::Int(static_cast<int64_t>(position[0] >> 2))};
  }
  std::unique_ptr<Referee> NewReferee(Budget& /*budget*/) const override {
    return std::make_unique<GraphReferee>(graph_);
  }

 private:
  Graph graph_;
};

// Mostly small, and now and then beyond a machine word.
Integer RandomScore(Random& random) {
  const Integer small = static_cast<int64_t>(random.Below(19)) - 9;
  return random.Below(12) == 0 ? Integer(mpz_class(small.ToMpz() << 70)) : small;
}

GraphMove RandomMove(const Shape& shape, int from, Random& random) {
  const auto later = [&] {
    return from + 1 + static_cast<int>(random.Below(std::min(5, shape.nodes - 1 - from)));
  };
  GraphMove move;
  if (shape.splits) {
    for (uint64_t parts = random.Below(3); parts > 0; --parts) move.targets.push_back(later());
    return move;
  }
  const bool goes_back = shape.cyclic && random.Below(4) == 0;
  move.targets = {goes_back ? static_cast<int>(random.Below(from + 1)) : later()};
  move.again = random.Below(5) == 0;
  if (shape.scored && random.Below(2) == 0) move.points = RandomScore(random);
  return move;
}

}  // namespace

Graph RandomGraph(const Shape& shape, uint64_t seed) {
  Random random(seed);
  Graph graph = {.scored = shape.scored,
                 .splits = shape.splits,
                 .turn_matters = !shape.splits && random.Below(2) == 0,
                 .mirrored = random.Below(3) == 0};
  const auto outcome = [&] {
    return shape.scored ? RandomScore(random) : static_cast<int64_t>(random.Below(3)) - 1;
  };
  for (int id = 0; id < shape.nodes; ++id) {
    GraphNode& node = graph.nodes.emplace_back();
    if (!shape.splits) {
      node.stuck = outcome();
      if (id > 0 && random.Below(8) == 0) node.result = outcome();
    }
    const bool is_stuck = id == shape.nodes - 1 || (id > 0 && random.Below(10) == 0);
    for (uint64_t count = is_stuck ? 0 : 1 + random.Below(3); count > 0; --count) {
      node.moves.push_back(RandomMove(shape, id, random));
    }
    node.is_unknown = shape.has_unknown && id > 0 && random.Below(6) == 0;
    node.is_endless = shape.has_endless && id > 0 && random.Below(6) == 0;
  }
  return graph;
}

// Where the turn matters, a node may take its moves from the next row.
void DropPointsOnCycles(Graph& graph) {
  const int last = static_cast<int>(graph.nodes.size()) - 1;
  const auto leads_to_row = [&](int start, int goal) {
    std::set<int> rows;
    for (std::vector<int> nodes = {start}; !nodes.empty();) {
      const int node = nodes.back();
      nodes.pop_back();
      for (const int row : {node, std::min(last, node + (graph.turn_matters ? 1 : 0))}) {
        if (!rows.insert(row).second) continue;
        for (const GraphMove& move : graph.nodes[row].moves) nodes.push_back(move.targets[0]);
      }
    }
    return rows.contains(goal);
  };
  for (int row = 0; row <= last; ++row) {
    for (GraphMove& move : graph.nodes[row].moves) {
      if (leads_to_row(move.targets[0], row)) move.points = 0;
    }
  }
}

bool IsOnEndlessLine(PositionView position) { return position[0] >> 2 >= kFirstEndlessNode; }

std::shared_ptr<const Definition> DefineGraphGame(Graph graph) {
  return DefineGame({.name = "graph", .fields = {{.name = "node"}}},
                    [graph = std::move(graph)](const NamedData& /*parameters*/) {
                      return std::make_unique<GraphGame>(graph);
                    });
}

}  // namespace zermelo::testing
