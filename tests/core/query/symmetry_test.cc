// The check of `canonical`. Each answer is compared with that of the same rules without it.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "core/games/catalogue.h"
#include "core/query/analyze.h"
#include "core/query/describe.h"
#include "core/query/solve.h"
#include "core/query/sweep.h"
#include "tests/core/support/errors.h"

namespace zermelo::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

// `flag` decides nothing, unless `more` uses it.
std::string Countdown(int n, const std::string& more) {
  return fmt::format(R"(
class State:
    n: int = {}
    flag: bool = False
def moves(s):
    for k in (1, 2, 3):
        if k <= s.n:
            yield move(k, n=s.n - k, flag=k == 2)
{})",
                     n, more);
}

const std::string kDropsFlag = "def canonical(s):\n    return State(n=s.n)\n";

std::string CheckOf(const std::string& rules) {
  Budget budget;
  const SymmetryStatus status = Describe({"a.game", rules}, {}, budget, true).symmetry.value();
  if (!status.failure.empty()) return status.failure;
  return status.sampled ? "sampled" : "proved";
}

// What solving and counting say, and the notes.
std::pair<std::string, std::vector<std::string>> AnswersOf(const std::string& rules, int threads) {
  Budget budget({.threads = threads});
  QueryContext context({.game = {"a.game", rules}, .fastest = true}, budget);
  const Verdict verdict = Solve(context).verdict;
  std::string text = fmt::format("{} {} {}", SignOf(verdict.winner), verdict.distance.value_or(-1),
                                 verdict.score.value_or(0).ToString());
  for (const AnalyzedMove& move : Analyze(context).moves) {
    text += fmt::format(" {}:{}", move.move, SignOf(move.verdict->winner));
  }
  return {text, context.subject().notes};
}

TEST(Symmetry, SaysHowTwoPositionsDiffer) {
  EXPECT_EQ(CheckOf(Countdown(9, kDropsFlag)), "proved");
  EXPECT_THAT(CheckOf(Countdown(9, kDropsFlag + "def stuck(s): return WIN if s.flag else LOSS")),
              HasSubstr("A (n=0 flag=True) into B (n=0 flag=False), but at A the player to move "
                        "has won, and at B the player to move has lost"));
  EXPECT_THAT(CheckOf(Countdown(9, kDropsFlag + "def result(s): return DRAW if s.flag else None")),
              HasSubstr("at A the game is drawn, and at B play goes on"));
  EXPECT_THAT(CheckOf(Countdown(9, "def canonical(s): return State(n=s.n, flag=not s.flag)")),
              HasSubstr("must stand for itself"));
  const auto with_move = [](const std::string& move) {
    return CheckOf(Countdown(9, "    if s.n > 0: " + move + "\n" + kDropsFlag));
  };
  EXPECT_THAT(with_move("yield move('x', n=0, points=int(s.flag))"),
              HasSubstr("'x', which scores 1"));
  EXPECT_THAT(with_move("yield move('x', n=0, again=s.flag)"),
              HasSubstr("'x', which keeps the turn"));
  EXPECT_THAT(with_move("yield move('x', n=1 // (not s.flag) - 1)"),
              HasSubstr("at A the rules fail"));
  // A second move to the same position changes only the count of games.
  EXPECT_THAT(with_move("yield from [move('x', n=s.n - 1)][: s.flag]"), HasSubstr("B has no move"));
}

TEST(Symmetry, PartsOfASumAreChecked) {
  const std::string rules = R"(
class State:
    n: int = 9
def moves(s):
    for a in range(s.n - 1):
        yield parts(a, State(n=a), State(n=s.n - 2 - a))
def canonical(s):
    return State(n=)";
  EXPECT_EQ(CheckOf(rules + "0 if s.n == 1 else s.n)"), "proved");
  EXPECT_THAT(CheckOf(rules + "2 if s.n == 4 else s.n)"), HasSubstr("A (n=4) into B (n=2)"));
  EXPECT_EQ(AnswersOf(rules + "2 if s.n == 4 else s.n)", 1).first,
            AnswersOf(rules + "s.n)", 1).first);
}

TEST(Symmetry, OneBadPositionOfASmallGameIsAlwaysFound) {
  for (int bad = 0; bad < 38; ++bad) {
    const std::string ending =
        fmt::format("def result(s): return WIN if s.flag and s.n == {} else None\n", bad);
    const auto [answers, notes] = AnswersOf(Countdown(40, ending + kDropsFlag), 1);
    EXPECT_EQ(answers, AnswersOf(Countdown(40, ending), 1).first);
    EXPECT_THAT(notes, ElementsAre(HasSubstr(fmt::format("A (n={} flag=True)", bad))));
  }
}

TEST(Symmetry, ALargeGameIsSampledAtEveryStage) {
  // Only the ending, a stretch of the middle, or the opening.
  for (const char* where : {"s.n == 0", "16000 < s.n < 20000", "s.n > 39600"}) {
    const std::string ending =
        fmt::format("def result(s): return WIN if s.flag and {} else None\n", where);
    for (const int threads : {1, 3}) {
      const auto [answers, notes] = AnswersOf(Countdown(40'000, ending + kDropsFlag), threads);
      EXPECT_EQ(answers, AnswersOf(Countdown(40'000, ending), 1).first) << where;
      EXPECT_THAT(notes, ElementsAre(HasSubstr("does not use canonical"))) << where;
    }
  }
}

TEST(Symmetry, OnlyAnAnswerThatRestsOnASampleSaysSo) {
  EXPECT_THAT(AnswersOf(Countdown(1000, kDropsFlag), 1).second, IsEmpty());
  EXPECT_THAT(AnswersOf(Countdown(60'000, kDropsFlag), 1).second, ElementsAre(HasSubstr("sample")));
  EXPECT_EQ(CheckOf(Countdown(900'000, kDropsFlag)), "sampled");
}

TEST(Symmetry, AWarmSolverStillChecksTheWholeOfASmallGame) {
  const std::string rules =
      Countdown(0, "def result(s): return WIN if s.flag and s.n == 777 else None\n" + kDropsFlag);
  MemoryPool memory(size_t{1} << 30);
  SolverCache cache(memory);
  std::vector<std::string> notes;
  for (const char* n : {"500", "60000", "2000"}) {
    Budget budget;
    QueryContext context({{"a.game", rules}, {{"n", n}}}, budget, &cache);
    Evaluate(context);
    notes = context.subject().notes;
  }
  EXPECT_THAT(notes, ElementsAre(HasSubstr("A (n=777 flag=True)")));
}

TEST(Symmetry, RulesThatLoopWhereNoSearchGoesDoNotHoldItUp) {
  const std::string rules = R"(
class State:
    n: int = 2
def result(s):
    return LOSS if s.n == 0 else None
def moves(s):
    while s.n == 1: pass
    yield move("win", n=0)
    yield move("wander", n=1)
def canonical(s):
    return s
)";
  Budget budget({.time = std::chrono::seconds(100)});
  QueryContext context({{"a.game", rules}}, budget);
  EXPECT_EQ(Evaluate(context).best_move, "win");
  EXPECT_THAT(context.subject().notes, ElementsAre(HasSubstr("sample")));
}

// The catalogue's are not checked when they are used.
TEST(Symmetry, TheCatalogueKeepsItsWord) {
  int checked = 0;
  for (const auto& game : Catalogue()) {
    if (game->outline().source.find("def canonical") == std::string::npos) continue;
    EXPECT_EQ(CheckOf(game->outline().source), "proved") << game->outline().name;
    ++checked;
  }
  EXPECT_EQ(checked, 4);
}

struct RowList : SweepSink {
  void OnHeading(const SweepHeading& /*heading*/) override {}
  void OnCell(const SweepCell& cell) override { values.push_back(cell.value.value_or("?")); }
  void OnTally(const SweepTally& tally) override { last = tally; }

  std::vector<std::string> values;
  SweepTally last;
};

SweepSummary SweepOf(const std::string& rules, const SweepOptions& options, RowList& rows) {
  Budget budget({.threads = 2});
  return Sweep({{"a.game", rules}, {{"n", "0..70000"}}}, options, budget, rows);
}

TEST(Symmetry, ASweepDropsEveryCellThatRestedOnIt) {
  for (const char* where : {"s.n == 30", "s.n > 60000"}) {
    const std::string ending =
        fmt::format("def result(s): return LOSS if s.flag and {} else None\n", where);
    RowList plain;
    RowList merged;
    const SweepOptions sum = {.sum = "n * (winner == SECOND)"};
    const SweepSummary summary = SweepOf(Countdown(0, ending + kDropsFlag), sum, merged);
    EXPECT_EQ(summary.sum, SweepOf(Countdown(0, ending), sum, plain).sum);
    EXPECT_EQ(merged.last.passed, 70'001);
    EXPECT_THAT(summary.notes, ElementsAre(HasSubstr("does not use canonical")));
  }
  const std::string ending = "def result(s): return LOSS if s.flag and s.n == 30 else None\n";
  RowList plain;
  RowList merged;
  SweepOf(Countdown(0, ending), {}, plain);
  SweepOf(Countdown(0, ending + kDropsFlag), {}, merged);
  EXPECT_EQ(merged.values, plain.values);
}

TEST(Symmetry, NoCellCountsMergedPositionsOnceItHasFailed) {
  const std::string ending = "def result(s): return LOSS if s.flag and s.n == 30 else None\n";
  const auto sum = [](const std::string& rules) {
    Budget budget;
    RowList rows;
    return Sweep({{"a.game", rules}, {{"n", "0..40"}}}, {.sum = "positions"}, budget, rows).sum;
  };
  EXPECT_EQ(sum(Countdown(0, ending + kDropsFlag)), sum(Countdown(0, ending)));
}

TEST(Symmetry, ASmallCellAfterALargeOneIsCheckedWhole) {
  const std::string ending = "def result(s): return LOSS if s.flag and s.n == 1 else None\n";
  const auto values = [](const std::string& rules) {
    Budget budget;
    RowList rows;
    // The first cell counts up from 100, so it never meets the bad position.
    Sweep({{"a.game", rules}, {{"k", "0..4"}, {"n", "k or 100"}}}, {}, budget, rows);
    return rows.values;
  };
  const std::string rules =
      "class State:\n n: int = 0\n flag: bool = False\ndef moves(s):\n"
      " if 100 <= s.n < 70000: yield move(1, n=s.n + 1)\n"
      " if 1 < s.n < 100: yield move(1, n=s.n - 1, flag=True)\n"
      "def stuck(s): return DRAW\n" +
      ending;
  EXPECT_EQ(values(rules + kDropsFlag), values(rules));
}

TEST(Symmetry, ASweepThatIsResumedConfirmsTheRowsThatItHasSent) {
  const std::string rules = Countdown(0, kDropsFlag);
  Budget budget;
  RowList first;
  Sweep({{"a.game", rules}, {{"n", "0..99"}}}, {}, budget, first);
  first.last.symmetry = {true, "It differs."};
  RowList rest;
  Sweep({{"a.game", rules}, {{"n", "0..101"}}}, {.done = first.last}, budget, rest);
  EXPECT_THAT(rest.values, ElementsAre("SECOND", "FIRST"));
}

TEST(Symmetry, AResumedSweepWorksOutAgainOrRefusesWhatRestedOnIt) {
  const std::string rules = Countdown(0, kDropsFlag);
  const SweepTally done = {.passed = 100, .count = 7, .symmetry = {true, "It differs."}};
  RowList rows;
  EXPECT_EQ(
      SweepOf(rules, {.where = "winner == SECOND", .count = true, .done = done}, rows).tally.count,
      17'501);
  EXPECT_TRUE(Fails([&] { SweepOf(rules, {.done = done}, rows); }, Reason::kBadRules,
                    {"discard the rows given so far", "It differs."}));
}

}  // namespace
}  // namespace zermelo::testing
