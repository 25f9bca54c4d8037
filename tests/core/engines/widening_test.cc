#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <random>

#include "core/base/error.h"
#include "core/engines/plan/growth_probe.h"
#include "core/engines/plan/plan.h"
#include "core/engines/retrograde/retrograde.h"
#include "core/query/game_instance.h"
#include "tests/core/support/fixed_point.h"
#include "tests/core/support/graph_game.h"
#include "tests/core/support/minimax.h"

namespace zermelo::testing {
namespace {

constexpr PlanOptions::Widening kAlone = PlanOptions::Widening::kAlone;

struct FrontierGame {
  FrontierGame(const Shape& shape, uint64_t seed)
      : instance(DefineGraphGame(WithoutPointsOnCycles(RandomGraph(shape, seed))), {}, budget),
        plain(instance.game(), instance.game().Start({}, 0, budget)),
        order(plain.nodes().size()) {
    std::iota(order.begin(), order.end(), 0);
    std::ranges::shuffle(order, std::mt19937_64(seed));
  }

  static Graph WithoutPointsOnCycles(Graph graph) {
    DropPointsOnCycles(graph);
    return graph;
  }

  const Position& position(size_t node) const { return plain.nodes()[node].position; }

  Budget budget;
  GameInstance instance;
  FixedPoint plain;
  std::vector<size_t> order;
};

// The number of values that were known, and of those that were not.
std::array<int, 2> ExpectFixedPoints(const Shape& shape, Goal goal, uint64_t seeds) {
  std::array<int, 2> counts{};
  for (uint64_t seed = 0; seed < seeds && !::testing::Test::HasFailure(); ++seed) {
    FrontierGame game(shape, seed);
    Plan beside(game.instance.game(), game.budget, {});
    Plan alone(game.instance.game(), game.budget, {.widening = kAlone});
    for (const size_t node : game.order) {
      const std::optional<Value> expected = game.plain.ValueOf(node, goal);
      ++counts.at(expected ? 0 : 1);
      if (!expected && shape.has_endless) continue;
      for (Plan* plan : {&beside, &alone}) {
        EXPECT_EQ(IfKnown([&] { return plan->solver(goal).Solve(game.position(node)); }), expected)
            << "seed " << seed << ", node " << node;
      }
    }
  }
  return counts;
}

void ExpectBothKinds(const std::array<int, 2>& counts) {
  EXPECT_GT(counts[0], 100);
  EXPECT_GT(counts[1], 30);
}

TEST(Widening, AgreesWithAFixedPointWhereTheRulesGiveUnknown) {
  for (const Goal goal : {Goal::kValue, Goal::kFastest}) {
    ExpectBothKinds(ExpectFixedPoints({.cyclic = true, .has_unknown = true}, goal, 150));
  }
}

TEST(Widening, AgreesWithAFixedPointWhereLinesHaveNoEnd) {
  for (const Goal goal : {Goal::kValue, Goal::kFastest}) {
    ExpectBothKinds(ExpectFixedPoints({.cyclic = true, .has_endless = true}, goal, 30));
  }
  ExpectBothKinds(ExpectFixedPoints(
      {.scored = true, .cyclic = true, .nodes = 9, .has_endless = true}, Goal::kValue, 30));
}

TEST(Widening, AgreesWithAFixedPointOnScoresWithCycles) {
  const Shape closed = {.scored = true, .cyclic = true, .nodes = 9};
  EXPECT_EQ(ExpectFixedPoints(closed, Goal::kValue, 100)[1], 0);
  ExpectBothKinds(ExpectFixedPoints(
      {.scored = true, .cyclic = true, .nodes = 9, .has_unknown = true}, Goal::kValue, 100));
}

TEST(Widening, AloneGivesTheValuesAndMovesOfAFiniteGame) {
  for (const Shape& shape : {Shape{.cyclic = true, .nodes = 90}, {.scored = true, .nodes = 90}}) {
    for (uint64_t seed = 0; seed < 30; ++seed) {
      Budget budget;
      const GameInstance instance(DefineGraphGame(RandomGraph(shape, seed)), {}, budget);
      const Minimax minimax(instance.game(), instance.game().Start({}, 0, budget));
      Plan plan(instance.game(), budget, {.widening = kAlone});
      for (const Goal goal : {Goal::kValue, Goal::kFastest}) {
        ExpectAgreement(minimax, plan.solver(goal), goal, shape.scored, seed);
      }
    }
  }
}

// A region takes in the whole of a small game, so this is what tests the deepening.
TEST(Widening, DeepeningFindsJustTheWinsWithinItsDepth) {
  for (uint64_t seed = 0; seed < 100; ++seed) {
    const FrontierGame game({.cyclic = true, .nodes = 25, .has_endless = true}, seed);
    Budget budget;
    BoundsGraph graph(
        std::make_unique<Expander>(game.instance.game(), Expander::Turn::kKeep, budget),
        Goal::kFastest);
    Deepening deepening(graph);
    const BoundsGraph::Id root = graph.Add(game.position(0));
    const std::array plies = {game.plain.PliesToWin(0, 0, false),
                              game.plain.PliesToWin(0, 1, false)};
    for (uint32_t depth = 1; depth <= 12; ++depth) {
      deepening.Run(root, {}, 1'000'000, depth);
      for (const int player : {0, 1}) {
        const Worth least = graph[root].sure[player];
        const Worth most = -graph[root].sure[1 - player];
        const int64_t needed = plies.at(player).value_or(1000);
        ASSERT_EQ(least >= kBest - depth, std::cmp_less_equal(needed, depth)) << "seed " << seed;
        ASSERT_EQ(most >= kBest - depth, std::cmp_less_equal(needed, depth)) << "seed " << seed;
        ASSERT_TRUE(!plies.at(player) || (least <= kBest - needed && kBest - needed <= most));
      }
    }
  }
}

TEST(Widening, DeepeningKeepsTrueBoundsOnScores) {
  int decided = 0;
  for (uint64_t seed = 0; seed < 100; ++seed) {
    const FrontierGame game({.scored = true, .cyclic = true, .nodes = 9}, seed);
    Budget budget;
    BoundsGraph graph(
        std::make_unique<Expander>(game.instance.game(), Expander::Turn::kKeep, budget),
        Goal::kValue);
    const BoundsGraph::Id root = graph.Add(game.position(0));
    Deepening(graph).Run(root, {}, 5000, 30);
    const Worth value = graph.scale().Of(game.plain.ValueOf(0, Goal::kValue)->score);
    ASSERT_FALSE(graph.scale().Less(value, graph[root].sure[0])) << "seed " << seed;
    ASSERT_FALSE(graph.scale().Less(-value, graph[root].sure[1])) << "seed " << seed;
    decided += graph.IsDecided(root) ? 1 : 0;
  }
  EXPECT_GT(decided, 30);
}

// The opponent plays at random, and so tries every way of putting the points off.
TEST(Widening, BestMovesCollectTheScore) {
  for (uint64_t seed = 0; seed < 150; ++seed) {
    FrontierGame game({.scored = true, .cyclic = true, .nodes = 9, .has_unknown = seed % 2 == 0},
                      seed);
    game.instance.plan().widening(Goal::kValue).NoteCycle();
    Solver& solver = game.instance.solver(Goal::kValue);
    Random random(seed);
    for (const size_t start : game.order) {
      const auto value = IfKnown([&] { return solver.Solve(game.position(start)); });
      if (!value) continue;
      const int player = TurnOf(game.position(start));
      Integer lead;
      const FixedPoint::Node* node = &game.plain.nodes()[start];
      for (int ply = 0; ply < 200 && !node->edges.empty(); ++ply) {
        const size_t move = TurnOf(node->position) == player ? solver.BestMove(node->position)
                                                             : random.Below(node->edges.size());
        lead += node->edges[move].lead;
        node = &game.plain.nodes()[node->edges[move].target];
      }
      ASSERT_FALSE(node->is_frontier) << "seed " << seed;
      lead += node->lead.value_or(0);
      ASSERT_GE(player == 0 ? lead : -lead, value->score) << "seed " << seed;
    }
  }
}

TEST(Widening, RetrogradeAnalysisGoesOnAfterItsHookStopsIt) {
  struct Enough {};
  for (uint64_t seed = 0; seed < 100; ++seed) {
    FrontierGame game({.cyclic = true, .nodes = 20}, seed);
    Expander expander(game.instance.game(), Expander::Turn::kDropIfIrrelevant, game.budget);
    bool stops = true;
    const auto solver = NewRetrogradeSolver(expander, {}, [&](const Visits& /*visits*/) {
      if (stops) throw Enough();
    });
    for (size_t i = 0; i < game.order.size(); ++i) {
      stops = i % 3 != 2;
      try {
        const Value value = solver->Solve(game.position(game.order[i]));
        ASSERT_EQ(value, game.plain.ValueOf(game.order[i], Goal::kFastest)) << "seed " << seed;
      } catch (const Enough&) {
        ASSERT_FALSE(solver->HasSolved(game.position(game.order[i])));
      }
    }
  }
}

bool RulesKeepGrowing(const std::string& rules) {
  Budget budget;
  const GameInstance instance(LoadDefinition({"grow", rules}, budget), {}, budget);
  return KeepsGrowing(instance.game(), instance.game().Start({}, 0, budget), budget);
}

TEST(Widening, TellsANumberThatGrowsFromAMaskThatFills) {
  EXPECT_TRUE(RulesKeepGrowing(R"(
class State:
    n = 1
def moves(s):
    yield move("half", n=s.n // 2)
    yield move("triple", n=3 * s.n + 1)
)"));
  EXPECT_FALSE(RulesKeepGrowing(R"(
class State:
    used = 0
def moves(s):
    for k in range(0, 2000, 100):
        if not s.used >> k & 1:
            yield move(k, used=s.used | 1 << k)
)"));
}

}  // namespace
}  // namespace zermelo::testing
