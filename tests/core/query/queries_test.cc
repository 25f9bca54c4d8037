#include <gtest/gtest.h>

#include "absl/strings/str_split.h"
#include "core/games/catalogue.h"
#include "core/query/analyze.h"
#include "core/query/census.h"
#include "core/query/lines.h"
#include "core/query/match.h"
#include "core/query/solve.h"
#include "core/query/tree.h"
#include "tests/core/support/errors.h"
#include "tests/core/support/graph_game.h"

namespace zermelo::testing {
namespace {

using Labels = std::vector<std::string>;

struct Asked {
  explicit Asked(const char* game, const zermelo::Setup& setup = {})
      : context(FindGame(game), setup, budget) {}
  Asked(const Graph& graph, const zermelo::Setup& setup)
      : context(DefineGraphGame(graph), setup, budget) {}

  std::vector<PlayedGame> Lines(const LinesOptions& options = {}) {
    std::vector<PlayedGame> games;
    summary = ListLines(context, options, [&](const PlayedGame& game) { games.push_back(game); });
    return games;
  }

  Budget budget;
  QueryContext context;
  LinesSummary summary;
};

TEST(Solve, GivesTheTeasersAnswer) {
  Asked asked("binary-primes");
  const Solution solution = Solve(asked.context, {.steps = 2});
  EXPECT_EQ(solution.verdict, (Verdict{Winner::kSecond, -157}));
  EXPECT_EQ(solution.line.moves, Labels({"0", "1", "1", "1", "0", "0", "1", "0"}));
  EXPECT_EQ(solution.line.end, "010011101");
  EXPECT_EQ(solution.line.second_total, 157);
  ASSERT_EQ(solution.line.steps.size(), 2);
  EXPECT_EQ(solution.line.steps[1].position, "101");
  EXPECT_EQ(asked.budget.progress().Read().known.score_at_least, -157);
}

TEST(Solve, CountsPointsWonOnTheWay) {
  const Graph graph = {.nodes = {{.moves = {{{1}, 5}}}, {.moves = {{{2}, 2}}}, {.stuck = -1}},
                       .scored = true};
  Asked asked(graph, {.after = {"m0"}});
  const Solution solution = Solve(asked.context);
  EXPECT_EQ(solution.verdict, (Verdict{Winner::kFirst, 2}));
  EXPECT_EQ(solution.line.first_total, 5);
  EXPECT_EQ(solution.line.second_total, 3);
  EXPECT_EQ(TakeCensus(asked.context).tree->first_best, 2);
}

TEST(Solve, RefusesALineTooLongToHoldButNamesTheWinner) {
  Budget budget({.memory_bytes = 1 << 30});
  QueryContext context({{"hundred"}, {{"target", "1000000000000"}}}, budget);
  EXPECT_EQ(Evaluate(context).best_move, "1");
  EXPECT_TRUE(
      Fails([&] { Solve(context); }, Reason::kOutOfMemory, {"first player wins", "`analyze`"}));
}

const Graph kRing = {.nodes = {{.moves = {{{1}}}}, {.moves = {{{0}}}}}};

TEST(Queries, StopAtARepetition) {
  Asked asked(kRing, {});
  const Solution solution = Solve(asked.context);
  EXPECT_EQ(solution.verdict.winner, Winner::kDraw);
  EXPECT_EQ(solution.line.moves.size(), 2);
  EXPECT_TRUE(solution.line.repeats);
  EXPECT_EQ(asked.Lines().at(0).outcome, std::nullopt);
  EXPECT_EQ(PlayMatch(asked.context, {}).tally.unfinished, 1);
}

TEST(Queries, ShowTheCycleOfAScoredGame) {
  Asked asked({.nodes = {{.moves = {{{1}}}}, {.moves = {{{2}}}}, {.moves = {{{1}, 4}}}},
               .scored = true,
               .mirrored = true},
              {});
  const std::initializer_list<std::string_view> texts = {"graph: ", "node=1", "moves: m0,m0,m0\n",
                                                         "cycle: m0,m0"};
  EXPECT_TRUE(Fails([&] { Solve(asked.context); }, Reason::kBadRules, texts));
  EXPECT_TRUE(Fails([&] { TakeCensus(asked.context); }, Reason::kBadRules, texts));
  EXPECT_TRUE(Fails([&] { asked.Lines(); }, Reason::kBadRules, texts));
}

// Whichever engine meets a failure, the moves in its message must replay to the failing position.
TEST(Queries, SayHowToReachAFailure) {
  int failures = 0;
  for (uint64_t seed = 0; seed < 400; ++seed) {
    Graph graph = RandomGraph(
        {.scored = seed % 4 == 0, .cyclic = seed % 4 == 1, .splits = seed % 4 == 2}, seed);
    graph.turn_matters = false;
    graph.nodes[9] = {.fails = true};
    if (graph.splits) graph.nodes[9] = {.moves = {{{9}}}};
    try {
      Asked asked(graph, {});
      seed % 8 < 4 || graph.splits ? void(Analyze(asked.context)) : void(TakeCensus(asked.context));
    } catch (const Error& error) {
      ++failures;
      const std::string message = error.what();
      ASSERT_NE(message.find("node=9"), std::string::npos) << message;
      const size_t from = message.find("moves: ") + 7;
      const Labels moves =
          absl::StrSplit(message.substr(from, message.find('\n', from) - from), ',');
      Asked replayed(graph, {.after = moves});
      EXPECT_NE(replayed.context.subject().position.find('9'), std::string::npos) << message;
    }
  }
  EXPECT_GT(failures, 100);
}

TEST(Analyze, RefutesEachLosingMove) {
  Asked asked("hundred", {.fastest = true});
  const Analysis analysis = Analyze(asked.context);
  ASSERT_EQ(analysis.moves.size(), 10);
  EXPECT_EQ(analysis.verdict, (Verdict{Winner::kFirst, std::nullopt, 19}));
  EXPECT_EQ(analysis.moves[0].verdict, analysis.verdict);
  EXPECT_EQ(analysis.moves[0].reply, std::nullopt);
  EXPECT_EQ(analysis.moves[3].verdict, (Verdict{Winner::kSecond, std::nullopt, 18}));
  EXPECT_EQ(analysis.moves[3].reply, "8");
  EXPECT_EQ(asked.budget.progress().Read().known.move_count, 10);
}

TEST(Lines, ListsTheSeventeenGames) {
  Asked asked("binary-primes");
  EXPECT_EQ(asked.Lines({.limit = 17}).size(), 17);
  EXPECT_FALSE(asked.summary.truncated);
  EXPECT_EQ(asked.Lines({.limit = 16}).size(), 16);
  EXPECT_TRUE(asked.summary.truncated);
  const std::vector<PlayedGame> best = asked.Lines({.best = true});
  ASSERT_EQ(best.size(), 1);
  EXPECT_EQ(best[0].line.end, "010011101");
}

TEST(Match, PerfectPlayKeepsEveryOpeningThatWins) {
  Asked asked("can-i-win");
  const Match match =
      PlayMatch(asked.context, {.second = "heuristic", .games = 20, .each_opening = true});
  ASSERT_EQ(match.openings.size(), 15);
  EXPECT_EQ(match.tally.games, 300);
  for (const Opening& opening : match.openings) {
    if (opening.verdict.winner == Winner::kFirst) EXPECT_EQ(opening.tally.first_wins, 20);
  }
  EXPECT_EQ(match.openings[2].verdict.winner, Winner::kSecond);
}

// The moves are the first outputs of the standard's mt19937_64 with its default seed, modulo 10.
TEST(Match, PlaysTheSameGameOnEveryPlatform) {
  Asked asked("hundred");
  const Match match =
      PlayMatch(asked.context, {.first = "random", .second = "random", .seed = 5489});
  const Labels& moves = match.game->line.moves;
  EXPECT_EQ(Labels(moves.begin(), moves.begin() + 3), Labels({"1", "9", "1"}));
}

// Passing keeps the win, and comes first.
TEST(Match, PerfectPlayHurriesOnceAPositionHasRepeated) {
  Budget budget;
  QueryContext context({{"dawdle.game", R"(
class State:
    n: int = 2
def result(s):
    if s.n == 0:
        return WIN if s.turn == 0 else LOSS
def moves(s):
    yield move("pass", n=s.n)
    if s.turn == 0:
        yield move("on", n=s.n - 1)
)"}},
                       budget);
  EXPECT_EQ(PlayMatch(context, {}).game->line.moves, Labels({"pass", "pass", "on", "pass", "on"}));
}

TEST(Queries, PlayedGamesHaveADistanceOnlyIfItIsAskedFor) {
  zermelo::Setup setup = {.settings = {{"pool", "2"}, {"target", "5"}}, .after = {"1"}};
  EXPECT_EQ(Asked("hundred", setup).Lines().at(0).outcome->distance, std::nullopt);
  setup.fastest = true;
  Asked asked("hundred", setup);
  EXPECT_EQ(asked.Lines().at(0).outcome->distance, 4);
  EXPECT_EQ(PlayMatch(asked.context, {}).game->outcome->distance, 3);
}

// Making the moves again for each of them would take minutes.
TEST(Queries, GoThroughManyMovesInOrder) {
  Budget budget;
  QueryContext context({{"games/wide.game", R"(
class State:
    over: bool = False
def moves(s):
    for k in range(0 if s.over else 40000):
        yield move(k, over=True)
)"}},
                       budget);
  EXPECT_EQ(context.subject().title, "wide.game");
  const Analysis analysis = Analyze(context);
  const Match match = PlayMatch(context, {.each_opening = true});
  const std::vector<TreeNode> nodes = BuildTree(context);
  ASSERT_EQ(analysis.moves.size(), 40000);
  for (size_t i = 0; i < analysis.moves.size(); ++i) {
    ASSERT_EQ(analysis.moves[i].move, std::to_string(i));
    ASSERT_EQ(match.openings.at(i).move, std::to_string(i));
    ASSERT_EQ(nodes.at(i + 1).step.move, std::to_string(i));
  }
}

TEST(Settings, AreReadOrRefusedWithTheCause) {
  EXPECT_EQ(Asked("hundred", {.settings = {{"target", R"(len("a..b"))"}}})
                .context.subject()
                .parameters[1],
            "target=4");
  EXPECT_TRUE(Fails([] { Asked("hundred", {.settings = {{"target", "2*pool"}}}); },
                    Reason::kBadSetting, {"only the names set before it", "pool=..."}));
  EXPECT_TRUE(Fails([] { Asked("hundred", {.settings = {{"target", "2*nope"}}}); },
                    Reason::kBadSetting, {"'nope' is not defined"}));
  const GameSource rules = {"two.game",
                            "a = param(['x'])\nb = param(['x'])\nclass State:\n n: int = 0\n"
                            "def moves(s):\n if s.n > 0:\n  yield move(1, n=0)\n"};
  Budget budget;
  const Setting large = {"a", "['x' * 10**4] * 4000"};
  EXPECT_NO_THROW(QueryContext({rules, {large}}, budget));
  EXPECT_TRUE(Fails([&] { QueryContext({rules, {large, {"b", "a"}}}, budget); },
                    Reason::kLimitPassed, {"1000000 items"}));
}

TEST(Datum, WritesTextAsPythonsReprDoes) {
  EXPECT_EQ(Datum::Text(std::string("\0\x1b\x7f\n\u0085\u00e9\\'", 10)).ToLiteral(),
            R"("\x00\x1b\x7f\n\x85é\\'")");
}

TEST(Queries, RefuseBadRequests) {
  Asked asked("hundred");
  EXPECT_TRUE(Fails([&] { PlayMatch(asked.context, {.first = "heuristic"}); }, Reason::kBadRequest,
                    {"perfect and random"}));
  EXPECT_TRUE(Fails([&] { TakeCensus(asked.context, {true, 2}); }, Reason::kBadRequest));
  EXPECT_TRUE(Fails([] { Asked("can-i-win", {.after = {"3", "3"}}); }, Reason::kBadMove,
                    {"'3'", "after 3", "1, 2, 4"}));
  EXPECT_TRUE(Fails([] { Asked("hundred", {{}, {{"target", "1"}}, {"3", "3"}}); }, Reason::kBadMove,
                    {"the game is over"}));
}

}  // namespace
}  // namespace zermelo::testing
