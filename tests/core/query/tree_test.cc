#include "core/query/tree.h"

#include <gtest/gtest.h>

#include "core/games/catalogue.h"
#include "core/query/census.h"
#include "core/query/look.h"
#include "core/query/solve.h"
#include "tests/core/support/errors.h"
#include "tests/core/support/graph_game.h"

namespace zermelo::testing {
namespace {

using Kind = TreeNode::Kind;

std::vector<TreeNode> Grow(const Setup& setup, const TreeOptions& options = {}) {
  Budget budget;
  QueryContext context(setup, budget);
  return BuildTree(context, options);
}

TEST(Tree, HasEveryNodeAndOneMainLine) {
  const std::vector<TreeNode> nodes = Grow({{"binary-primes"}});
  EXPECT_EQ(nodes.size(), 62);
  EXPECT_EQ(std::ranges::count(nodes, Kind::kEnding, &TreeNode::kind), 17);
  std::string main_line;
  for (const TreeNode& node : nodes) main_line += node.main_line ? node.step.move : "";
  EXPECT_EQ(main_line, "01110010");
  EXPECT_EQ(Grow({{"binary-primes"}}, {.depth = 1}).back().kind, Kind::kCut);
}

TEST(Tree, TooLargeIsRefusedWithoutSolving) {
  EXPECT_TRUE(
      Fails([] { Grow({{"can-i-win"}, {{"pool", "50"}, {"target", "900"}}}, {.most_nodes = 99}); },
            Reason::kLimitPassed, {"99 nodes", "--depth"}));
}

TEST(Tree, TooMuchTextIsRefused) {
  const zermelo::Setup wide = {{"can-i-win"}, {{"pool", "10000"}, {"target", "3"}}};
  EXPECT_TRUE(Fails([&] { Grow(wide, {.depth = 1}); }, Reason::kLimitPassed, {"64 MiB"}));
}

TEST(Tree, AGraphHasEachPositionOnceAndEveryMove) {
  for (uint64_t seed = 0; seed < 90; ++seed) {
    SCOPED_TRACE(seed);
    const auto game =
        DefineGraphGame(RandomGraph({.scored = seed % 3 == 0, .cyclic = seed % 3 == 1}, seed));
    Budget budget;
    QueryContext context(game, {.fastest = true}, budget);
    const std::vector<TreeNode> nodes = BuildTree(context, {.graph = true});
    const auto count = [](const std::vector<TreeNode>& list) {
      return list.size() - std::ranges::count(list, Kind::kShared, &TreeNode::kind);
    };
    EXPECT_EQ(count(nodes), TakeCensus(context).positions);
    EXPECT_EQ(count(BuildTree(context, {.depth = 2, .graph = true})),
              TakeCensus(context, {.depth = 2}).positions);
    for (size_t id = 0; id < nodes.size(); ++id) {
      const TreeNode& node = nodes[id];
      const TreeNode& drawn = nodes[node.same_as.value_or(id)];
      EXPECT_NE(drawn.kind, Kind::kShared);
      EXPECT_LE(drawn.depth, node.depth);
      EXPECT_EQ(drawn.step.position, node.step.position);
      QueryContext there(
          game,
          {.settings = {{"node", node.step.position}, {"turn", std::to_string(node.turn)}},
           .fastest = true},
          budget);
      EXPECT_EQ(node.verdict, Evaluate(there).verdict);
      EXPECT_EQ(std::ranges::count(nodes, id, &TreeNode::parent),
                node.same_as ? 0 : Look(there).moves.size());
      if (node.main_line) EXPECT_TRUE(node.best);
    }
    const int planner = nodes[0].verdict->winner == Winner::kSecond ? 1 : 0;
    const std::vector<TreeNode> plan = BuildTree(context, {.strategy = true, .graph = true});
    for (size_t id = 0; id < plan.size(); ++id) {
      if (plan[id].kind != Kind::kInner || plan[id].turn != planner) continue;
      ASSERT_EQ(std::ranges::count(plan, id, &TreeNode::parent), 1);
      EXPECT_TRUE(plan[id + 1].best);
    }
  }
}

// However the loser answers, following the plan never gives up the verdict.
TEST(Tree, AStrategyHasOneMoveForThePlannerAndAllForTheOther) {
  for (uint64_t seed = 0; seed < 120; ++seed) {
    const Graph graph =
        RandomGraph({.scored = seed % 3 == 0, .cyclic = seed % 3 == 1, .nodes = 9}, seed);
    const auto game = DefineGraphGame(graph);
    Budget budget;
    QueryContext context(game, {}, budget);
    const std::vector<TreeNode> nodes = BuildTree(context, {.strategy = true});
    const Winner winner = nodes[0].verdict->winner;
    const int planner = winner == Winner::kSecond ? 1 : 0;
    for (size_t id = 0; id < nodes.size(); ++id) {
      const TreeNode& node = nodes[id];
      ASSERT_NE(node.verdict->winner, WinnerOf(1 - planner)) << seed;
      if (winner != Winner::kDraw) ASSERT_EQ(node.verdict->winner, winner) << seed;
      if (node.same_as) ASSERT_EQ(nodes[*node.same_as].step.position, node.step.position) << seed;
      if (node.kind != Kind::kInner) continue;
      zermelo::Setup here;
      for (const TreeNode* at = &node; at->parent; at = &nodes[*at->parent]) {
        here.after.insert(here.after.begin(), at->step.move);
      }
      QueryContext there(game, here, budget);
      ASSERT_EQ(std::ranges::count(nodes, std::optional(id), &TreeNode::parent),
                node.turn == planner ? 1 : Look(there).moves.size())
          << seed;
    }
  }
}

struct Warm : ::testing::Test {
  uint64_t Visits(const zermelo::Setup& setup) {
    Budget budget({.shared_memory = &memory});
    QueryContext context(setup, budget, &cache);
    Evaluate(context);
    return budget.progress().positions();
  }

  MemoryPool memory{64 << 20};
  SolverCache cache{memory};
  zermelo::Setup game = {{"can-i-win"}, {{"pool", "22"}, {"target", "180"}}};
};

TEST_F(Warm, LaterMovesAreNotSolvedAgainEvenAfterAMistypedOne) {
  const uint64_t cold = Visits(game);
  game.after = {"99"};
  EXPECT_TRUE(Fails([&] { Visits(game); }, Reason::kBadMove));
  game.after = {"3", "7"};
  EXPECT_LT(Visits(game), cold / 100);
}

TEST_F(Warm, FastestMakesNoDifferenceToAScoredGame) {
  game = {{"binary-primes"}, {{"zeros", "20"}}};
  const uint64_t cold = Visits(game);
  game.fastest = true;
  EXPECT_LT(Visits(game), cold / 2);
}

TEST_F(Warm, AProbablePrimeTaintsOnlyTheSettingsThatLedToIt) {
  const auto is_probable = [&](const std::vector<Setting>& settings) {
    Budget budget({.shared_memory = &memory});
    QueryContext context({{"binary-primes"}, settings}, budget, &cache);
    Evaluate(context);
    return budget.probable_primes();
  };
  for (int round = 0; round < 2; ++round) {
    EXPECT_FALSE(is_probable({}));
    EXPECT_TRUE(is_probable({{"value", "2**64+12"}, {"cards", "0"}}));
  }
}

TEST_F(Warm, RulesThatAreSentRunAsSentWhateverTheirName) {
  const auto tuned = FindGame("hundred");
  Visits({{"hundred"}});
  Budget budget;
  const GameSource sent = {"hundred", tuned->outline().source};
  EXPECT_NE(cache.Load(sent, budget), tuned);
  Visits({sent});
  EXPECT_EQ(cache.Load(sent, budget), cache.Load(sent, budget));
}

TEST_F(Warm, SolversGiveWayToRunningWork) {
  const uint64_t cold = Visits(game);
  ASSERT_GT(memory.used(), 0);
  {
    Budget hungry({.shared_memory = &memory});
    hungry.Charge(memory.limit());
  }
  EXPECT_EQ(memory.used(), 0);
  EXPECT_EQ(Visits(game), cold);
}

TEST_F(Warm, LargeQuestionsLeaveRoomForSmallOnes) {
  Budget first({.shared_memory = &memory});
  Budget second({.shared_memory = &memory});
  first.Charge(32 << 20);
  second.Charge(27 << 20);
  EXPECT_TRUE(Fails([&] { second.Charge(5 << 20); }, Reason::kOutOfMemory, {"other questions"}));
  EXPECT_GT(Visits({{"binary-primes"}}), 0);
}

TEST_F(Warm, ACancelledQuestionLeavesNoMemoryBehind) {
  std::stop_source stop;
  const auto ask = [&] {
    Budget budget({.cancel = stop.get_token(), .shared_memory = &memory});
    QueryContext context(game, budget, &cache);
    stop.request_stop();
    Solve(context);
  };
  EXPECT_TRUE(Fails(ask, Reason::kCancelled));
  EXPECT_EQ(memory.used(), 0);
}

}  // namespace
}  // namespace zermelo::testing
