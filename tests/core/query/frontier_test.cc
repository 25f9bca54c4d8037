// The verbs, on games that give UNKNOWN and on scored games that repeat.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "core/query/analyze.h"
#include "core/query/best_effort.h"
#include "core/query/census.h"
#include "core/query/lines.h"
#include "core/query/look.h"
#include "core/query/match.h"
#include "core/query/solve.h"
#include "core/query/tree.h"
#include "tests/core/support/errors.h"
#include "tests/core/support/fixed_point.h"
#include "tests/core/support/graph_game.h"

namespace zermelo::testing {
namespace {

struct GraphQuestion {
  explicit GraphQuestion(const Graph& graph)
      : context(DefineGraphGame(graph), {}, budget),
        plain(context.instance().game(), context.Rewind().position()) {}

  // The first player's.
  std::optional<Integer> LeadAt(size_t node) const {
    const std::optional<Value> value = plain.ValueOf(node, Goal::kValue);
    if (!value) return std::nullopt;
    return TurnOf(plain.nodes()[node].position) == 0 ? value->score : -value->score;
  }

  QueryContext& operator*() { return context; }

  Budget budget;
  QueryContext context;
  FixedPoint plain;
};

std::optional<Integer> LeadOf(const std::optional<Verdict>& verdict) {
  if (!verdict) return std::nullopt;
  return verdict->score.value_or(SignOf(verdict->winner));
}

Graph FrontierGraph(uint64_t seed) {
  Graph graph = RandomGraph(
      {.scored = seed % 2 == 0, .cyclic = true, .nodes = 8, .has_unknown = seed % 3 != 0}, seed);
  graph.mirrored = false;
  DropPointsOnCycles(graph);
  return graph;
}

TEST(Frontier, SolveGivesALineThatGetsTheValue) {
  for (uint64_t seed = 0; seed < 400; ++seed) {
    GraphQuestion asked(FrontierGraph(seed));
    const std::optional<Solution> solution = IfKnown([&] { return Solve(asked.context); });
    ASSERT_EQ(solution.has_value(), asked.LeadAt(0).has_value()) << "seed " << seed;
    if (!solution) continue;
    const Line& line = solution->line;
    ASSERT_EQ(LeadOf(solution->verdict), asked.LeadAt(0)) << "seed " << seed;
    ASSERT_FALSE(line.is_unknown);
    if (line.first_total) {
      ASSERT_EQ(*line.first_total - *line.second_total, asked.LeadAt(0)) << "seed " << seed;
    } else if (asked.LeadAt(0) != 0) {
      ASSERT_FALSE(line.repeats) << "seed " << seed;
    }
  }
}

TEST(Frontier, AnalysisAndCensusLeaveOutJustWhatIsUnknown) {
  for (uint64_t seed = 0; seed < 150; ++seed) {
    GraphQuestion asked(FrontierGraph(seed));
    const Analysis analysis = Analyze(asked.context);
    ASSERT_EQ(LeadOf(analysis.verdict), asked.LeadAt(0)) << "seed " << seed;
    for (size_t i = 0; const FixedPoint::Edge& edge : asked.plain.nodes()[0].edges) {
      std::optional<Integer> lead = asked.LeadAt(edge.target);
      if (lead) *lead += edge.lead;
      ASSERT_EQ(LeadOf(analysis.moves.at(i++).verdict), lead) << "seed " << seed;
    }
    ValueCounts counts;
    uint64_t unfollowed = 0;
    for (size_t node = 0; node < asked.plain.nodes().size(); ++node) {
      if (const auto value = asked.plain.ValueOf(node, Goal::kValue))
        counts.Add(value->score.sign());
      unfollowed += asked.plain.nodes()[node].is_frontier ? 1 : 0;
    }
    const Census census = TakeCensus(asked.context, {.values = true});
    ASSERT_EQ(census.positions, asked.plain.nodes().size()) << "seed " << seed;
    ASSERT_EQ(census.values, counts) << "seed " << seed;
    ASSERT_EQ(census.unfollowed, unfollowed) << "seed " << seed;
  }
}

TEST(Frontier, ACensusRefusesJustTheCyclesThatCarryPoints) {
  std::array<int, 2> counts{};
  for (uint64_t seed = 0; seed < 200; ++seed) {
    GraphQuestion asked(RandomGraph({.scored = true, .cyclic = true, .nodes = 5}, seed));
    ++counts.at(asked.plain.HasCycleWithPoints() ? 1 : 0);
    try {
      TakeCensus(asked.context, {});
      ASSERT_FALSE(asked.plain.HasCycleWithPoints()) << "seed " << seed;
    } catch (const Error& error) {
      ASSERT_TRUE(asked.plain.HasCycleWithPoints()) << "seed " << seed;
      ASSERT_THAT(error.what(), ::testing::HasSubstr("\nthe cycle: m"));
    }
  }
  EXPECT_THAT(counts, ::testing::Each(::testing::Gt(20)));
}

// The search proves the value without going round, and the first move that keeps it is the wait.
Graph GameWithAWait() {
  return {.nodes = {{.moves = {{{2}}, {{1}}, {{3}, 5}}},
                    {.moves = {{{0}}, {{4}}}},
                    {.result = 1},
                    {.result = 0},
                    {.result = 5}},
          .scored = true};
}

TEST(Frontier, BestPlayDoesNotPutOffThePoints) {
  for (const std::vector<size_t>& order : {std::vector<size_t>{0, 1}, {1, 0}}) {
    Graph graph = GameWithAWait();
    graph.nodes[1].moves = {graph.nodes[1].moves[order[0]], graph.nodes[1].moves[order[1]]};
    const Line line = Solve(*GraphQuestion(graph)).line;
    EXPECT_EQ(*line.first_total - *line.second_total, 5);
    EXPECT_EQ(PlayMatch(*GraphQuestion(graph), {}).tally.first_wins, 1);
    for (const bool is_graph : {false, true}) {
      const std::vector<TreeNode> plan =
          BuildTree(*GraphQuestion(graph), {.strategy = true, .graph = is_graph});
      EXPECT_EQ(plan.at(1).step.move, "m2");
    }
  }
}

constexpr const char* kCeiling = R"(
class State:
    n = 2
def result(s):
    if s.n > 4:
        return UNKNOWN
def moves(s):
    if s.n > 0:
        yield move("up", n=s.n + 3)
        yield move("down", n=s.n - 1)
)";

struct RulesQuestion {
  explicit RulesQuestion(const char* rules, std::vector<Setting> settings = {},
                         std::vector<std::string> after = {})
      : context({{"rules", rules}, std::move(settings), std::move(after)}, budget) {}

  QueryContext& operator*() { return context; }

  Budget budget;
  QueryContext context;
};

TEST(Frontier, PlayStopsAtUnknown) {
  RulesQuestion asked(kCeiling);
  std::vector<bool> are_unknown;
  const LinesSummary lines = ListLines(asked.context, {}, [&](const PlayedGame& game) {
    EXPECT_EQ(game.outcome.has_value(), game.line.end == "n=0");
    are_unknown.push_back(game.line.is_unknown);
  });
  EXPECT_TRUE(lines.has_unknown);
  EXPECT_TRUE(are_unknown.front());
  EXPECT_FALSE(are_unknown.back());

  const std::vector<TreeNode> tree = BuildTree(asked.context, {.depth = 1});
  EXPECT_EQ(tree.at(1).kind, TreeNode::Kind::kUnknown);
  EXPECT_EQ(tree.at(0).verdict, std::nullopt);
  EXPECT_EQ(tree.at(2).verdict, Verdict{Winner::kSecond});
  EXPECT_FALSE(tree.at(1).best);

  const Match match =
      PlayMatch(asked.context, {.first = "random", .second = "random", .games = 50});
  EXPECT_TRUE(match.has_unknown);
  EXPECT_EQ(match.tally.draws, 0);
  EXPECT_EQ(IfKnown([&] { return PlayMatch(asked.context, {}).tally.games; }), std::nullopt);

  const View view = Look(*RulesQuestion(kCeiling, {}, {"up"}));
  EXPECT_TRUE(view.is_unknown && view.moves.empty() && !view.outcome);
}

TEST(Frontier, UnknownSuitsEitherKindOfGame) {
  const auto is_scored = [](const std::string& ending) {
    const std::string rules =
        "class State:\n    n = 0\ndef moves(s):\n    yield move(1, n=s.n + 1)\ndef result(s):\n" +
        ending;
    RulesQuestion asked(rules.c_str());
    EXPECT_EQ(IfKnown([&] { return Evaluate(asked.context).verdict; }), std::nullopt);
    return asked.context.instance().traits().scored;
  };
  EXPECT_FALSE(is_scored("    return UNKNOWN if s.n == 3 else None"));
  EXPECT_FALSE(is_scored("    return {3: UNKNOWN}.get(s.n)"));
  EXPECT_FALSE(is_scored("    if s.n > 2:\n        return UNKNOWN if s.n == 3 else LOSS"));
  EXPECT_TRUE(is_scored("    if s.n > 2:\n        return UNKNOWN if s.n == 3 else s.n"));
  EXPECT_TRUE(
      is_scored("    if s.n == 3:\n        return UNKNOWN\n    if s.n > 3:\n        return 7"));
}

TEST(Frontier, StuckMayGiveUnknown) {
  constexpr const char* kRules = R"(
class State:
    n = 2
def moves(s):
    if 0 < s.n < 4:
        yield move("up", n=s.n + 2)
        yield move("down", n=s.n - 1)
def stuck(s):
    return UNKNOWN if s.n > 0 else LOSS
)";
  const Analysis analysis = Analyze(*RulesQuestion(kRules));
  EXPECT_EQ(analysis.verdict, std::nullopt);
  EXPECT_EQ(analysis.moves.at(1).verdict, Verdict{Winner::kSecond});
  EXPECT_EQ(TakeCensus(*RulesQuestion(kRules), {}).unfollowed, 4);
}

TEST(Known, SaysWhatIsProved) {
  EXPECT_EQ(Known().AppendedTo("no"), "no");
  EXPECT_EQ(
      (Known{.turn = 1, .no_win_within = {6, 6}, .moves = {{"a", 1}, {"b", 0}, {"c", 1}}}).Text(),
      "Proved so far: neither player can force a win within 6 moves; the move b draws; the "
      "moves a, c lose.");
  EXPECT_EQ((Known{.no_win_within = {1, Known::kNever}}).Text(),
            "Proved so far: the first player cannot force a win within 1 move; the second player "
            "cannot force a win.");
  EXPECT_EQ((Known{.sign = -1, .no_win_within = {Known::kNever, 9}}).Text(),
            "Proved so far: the second player wins, but not within 9 moves.");
  EXPECT_EQ((Known{.score_at_most = -2}).Text(),
            "Proved so far: the first player's total less the second's is at most -2.");
}

// With so little memory the solver soon gives up, so nothing here goes by the clock but the length
// of the guess.
std::string GuessAtConnectFour(const std::string& after) {
  Budget question({.memory_bytes = 8 << 20});
  Budget clock(question, {.cancel = question.stopped()});
  QueryContext context({{"connect-four"}, {{"width", "7"}, {"height", "6"}}, {after}}, clock);
  std::string move;
  const auto answer = [&](std::optional<size_t> best) { move = context.Rewind().LabelOf(*best); };
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds(1500);
  return AnswerOrGuess(context, clock, question, {deadline, answer, [](const std::string&) {}})
      .value_or(move);
}

TEST(BestEffort, TakesAWinAndStopsALoss) {
  EXPECT_EQ(GuessAtConnectFour("7 1 7 1 7 1"), "7");
  EXPECT_EQ(GuessAtConnectFour("7 1 7 1 7"), "7");
}

TEST(BestEffort, NeverTakesAMoveThatIsKnownToLose) {
  int guesses = 0;
  for (uint64_t seed = 1; guesses < 25; seed += 2) {
    const Graph graph = FrontierGraph(seed);
    const GraphQuestion asked(graph);
    if (asked.LeadAt(0) || asked.plain.nodes()[0].edges.empty()) continue;
    Budget question;
    Budget clock(question, {.cancel = question.stopped()});
    QueryContext context(DefineGraphGame(graph), {}, clock);
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds(150);
    std::optional<std::string> guess =
        AnswerOrGuess(context, clock, question,
                      {deadline, [](std::optional<size_t>) { FAIL(); }, [](const std::string&) {}});
    ASSERT_TRUE(guess.has_value());
    const Known known = question.progress().Read().known;
    for (const Known::Move& move : known.moves) {
      EXPECT_EQ(asked.LeadAt(asked.plain.nodes()[0].edges.at(move.label[1] - '0').target),
                move.sign);
      EXPECT_FALSE(move.label == guess && move.sign < 0) << "seed " << seed;
    }
    ++guesses;
  }
}

}  // namespace
}  // namespace zermelo::testing
