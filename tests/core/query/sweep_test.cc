#include "core/query/sweep.h"

#include <gmock/gmock.h>

#include "absl/strings/str_join.h"
#include "core/base/random.h"
#include "core/query/solve.h"
#include "core/query/sweep/period.h"
#include "tests/core/support/errors.h"

namespace zermelo::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

const GameSource kTakeAway = {"take.game", R"(
most = param(3)
assert most != 13, "unlucky"
score = 7
class State:
    n: int = 10
def moves(s):
    while s.n == 666:
        pass
    for k in range(1, min(most, s.n) + 1):
        yield move(k, n=s.n - k)
)"};

// A sweep's rows, as "1:2=FIRST".
struct Swept : SweepSink {
  Swept(const GameSource& game, const std::vector<Setting>& settings,
        const SweepOptions& options = {}, const Allowance& allowance = {.threads = 3}) {
    Budget budget(allowance);
    summary = Sweep({game, settings}, options, budget, *this);
    visited = budget.progress().positions();
    EXPECT_EQ(budget.memory_used(), 0);
  }

  void OnHeading(const SweepHeading& given) override { heading = given; }
  void OnCell(const SweepCell& cell) override {
    rows.push_back(absl::StrJoin(cell.at, ":", absl::StreamFormatter()) + "=" +
                   cell.value.value_or("?"));
  }

  void OnTally(const SweepTally& tally) override { tallies.emplace_back(tally, rows.size()); }

  std::vector<std::pair<SweepTally, size_t>> tallies;  // Each with how many rows had come.
  SweepHeading heading;
  std::vector<std::string> rows;
  SweepSummary summary;
  uint64_t visited = 0;
};

TEST(Sweep, AgreesWithSolvingEachCellWhateverTheThreads) {
  std::vector<std::string> expected;
  for (int pool = 1; pool <= 8; ++pool) {
    for (int target = pool; target <= 5 * pool; ++target) {
      Budget budget;
      QueryContext context(
          {{"can-i-win"}, {{"pool", std::to_string(pool)}, {"target", std::to_string(target)}}},
          budget);
      expected.push_back(
          absl::StrCat(pool, ":", target, "=", SignOf(Evaluate(context).verdict.winner)));
    }
  }
  for (const int threads : {1, 2, 5}) {
    EXPECT_EQ(Swept({"can-i-win"}, {{"pool", "1..8"}, {"target", "pool..5*pool"}},
                    {.print = "score"}, {.threads = threads})
                  .rows,
              expected);
  }
}

TEST(Sweep, SkipsEmptyRangesAndTakesNewNames) {
  EXPECT_THAT(
      Swept(kTakeAway, {{"a", "0..3"}, {"b", "2..a"}, {"c", "a*b"}, {"n", "c+1"}}, {.print = "n"})
          .rows,
      ElementsAre("2:2=5", "3:2=7", "3:3=10"));
  EXPECT_THAT(Swept(kTakeAway, {{"n", "5..4"}}).rows, IsEmpty());
  EXPECT_THAT(Swept(kTakeAway, {}).rows, ElementsAre("=FIRST"));
  EXPECT_THAT(Swept(kTakeAway, {{"k", "10**30..10**30"}}, {.print = "k % 7"}).rows,
              ElementsAre("1000000000000000000000000000000=1"));
}

TEST(Sweep, GivesEveryResult) {
  EXPECT_THAT(
      Swept(kTakeAway, {{"n", "4..5"}},
            {.print = "(winner, distance, grundy, wins, positions, games, most, turn)"})
          .rows,
      ElementsAre("4=(SECOND, 2, 0, [], 8, 7, 3, 0)", "5=(FIRST, 3, 1, [1], 10, 13, 3, 0)"));
  EXPECT_THAT(Swept(kTakeAway, {}, {.print = "solved.score"}).rows, ElementsAre("=1"));
  EXPECT_THAT(Swept({"binary-primes"}, {}, {.print = "(score, distance, zeros, wins)"}).rows,
              ElementsAre("=(-157, 8, 2, [])"));
  EXPECT_THAT(Swept(kTakeAway, {}, {.print = "seconds"}).rows,
              ElementsAre(::testing::MatchesRegex("=[0-9]+\\.[0-9]{6}")));
  EXPECT_THAT(Swept(kTakeAway, {{"k", "1..2"}}, {.print = "k * 0 + (visited > 0)"}).rows,
              ElementsAre("1=1", "2=0"));
}

TEST(Sweep, CellsThatDifferInFieldsShareASolverInEitherOrder) {
  const SweepOptions options = {.print = "grundy"};
  EXPECT_EQ(Swept(kTakeAway, {{"most", "1..3"}, {"n", "0..99"}}, options).visited, 300);
  EXPECT_EQ(Swept(kTakeAway, {{"n", "0..99"}, {"most", "1..3"}}, options).visited, 300);
}

TEST(Sweep, TouchesNothingThatItsExpressionsDoNotReach) {
  const Swept swept(kTakeAway, {{"most", "12..14"}, {"n", "26 // (most - 13) + 26"}},
                    {.where = "most != 13 and winner == SECOND"});
  EXPECT_THAT(swept.rows, ElementsAre("12=SECOND"));
}

TEST(Sweep, ACellOutOfTimeIsUnknownAndTheRestGoOn) {
  const Swept swept(kTakeAway, {{"k", "0..2"}, {"n", "[4, 666, 5][k]"}},
                    {.cell_time = std::chrono::milliseconds(400)});
  EXPECT_THAT(swept.rows, ElementsAre("0=SECOND", "1=?", "2=FIRST"));
  EXPECT_EQ(swept.summary.tally.count, 2);
  EXPECT_EQ(swept.summary.tally.unknown, 1);
}

TEST(Sweep, ACellIsOutOfMemoryOnlyIfItIsSoAlone) {
  const Swept swept({"can-i-win"},
                    {{"k", "0..5"}, {"pool", "40 if k == 2 else 24"}, {"target", "10*pool+k"}},
                    {.count = true}, {.memory_bytes = 8 << 20, .threads = 3});
  EXPECT_EQ(swept.summary.tally.unknown, 0) << "a bare count solves nothing";
  const Swept solved({"can-i-win"},
                     {{"k", "0..5"}, {"pool", "36 if k == 2 else 24"}, {"target", "pool*13-100+k"}},
                     {.sum = "score * score"}, {.memory_bytes = 6 << 20, .threads = 3});
  EXPECT_EQ(solved.summary.tally.unknown, 1);
  EXPECT_EQ(solved.summary.sum, "5");
}

// Each cell has positions of its own, so the solver that they share fills up again and again.
TEST(Sweep, ACellThatEarlierOnesCrowdOutIsTriedAgain) {
  const GameSource rules = {"apart.game", R"(
class State:
    tag: int = 0
    n: int = 999
def moves(s):
    if s.n > 0:
        yield move(1, n=s.n - 1)
)"};
  constexpr size_t kMemory = 1 << 20;
  const Swept swept(rules, {{"tag", "1..150"}}, {.sum = "grundy"}, {.memory_bytes = kMemory});
  EXPECT_GT(swept.visited * sizeof(uint64_t), kMemory) << "their keys alone do not fit together";
  EXPECT_EQ(swept.summary.tally.unknown, 0);
  EXPECT_EQ(swept.summary.sum, "150");
}

TEST(Sweep, ASettingIsPartOfItsCell) {
  const Swept slow(kTakeAway,
                   {{"k", "0..2"}, {"n", "sum(1 for i in range(10**15 if k == 1 else 4 + k))"}},
                   {.cell_time = std::chrono::milliseconds(400)});
  EXPECT_THAT(slow.rows, ElementsAre("0=SECOND", "1=?", "2=FIRST"));
  for (const char* value : {"int(is_prime(2**89 - 1))", "1..int(is_prime(2**89 - 1))"}) {
    Budget budget;
    Swept sink(kTakeAway, {});
    Sweep({kTakeAway, {{"k", "1..1"}, {"n", value}}}, {.print = "n + k"}, budget, sink);
    EXPECT_TRUE(budget.probable_primes()) << value;
  }
}

TEST(Sweep, WinsAreIntsInTheTunedGames) {
  EXPECT_THAT(Swept({"hundred"}, {{"target", "9..9"}}, {.print = "max(wins)"}).rows,
              ElementsAre("9=10"));
}

TEST(Sweep, SecondsAreHeadedAsDecimals) {
  EXPECT_EQ(Swept(kTakeAway, {}, {.print = "( (seconds) )"}).heading.type, "decimal");
  EXPECT_EQ(Swept(kTakeAway, {}, {.print = "(seconds) + (0)"}).heading.type, "decimal");
}

TEST(Sweep, DotsInQuotesAreNoRange) {
  EXPECT_THAT(Swept(kTakeAway, {{"n", R"(len("a..b")..len('\'..b.'))"}}, {.print = "n"}).rows,
              ElementsAre("4=4", "5=5"));
}

TEST(Sweep, NotesSettingsThatMakeNoTable) {
  EXPECT_THAT(Swept(kTakeAway, {{"most", "1..2"}, {"n", "5..1"}}).summary.notes,
              ElementsAre(HasSubstr("range of n is empty")));
  EXPECT_THAT(Swept(kTakeAway, {{"n", "5-1"}}).summary.notes,
              ElementsAre(HasSubstr("No setting is a range")));
  EXPECT_THAT(Swept(kTakeAway, {{"most", "1..2"}, {"n", "2..most"}}).summary.notes, IsEmpty());
}

TEST(Sweep, ATallyCoversExactlyTheCellsGiven) {
  const Swept swept(kTakeAway, {{"n", "0..199"}}, {.where = "n % 2 == 0", .print = "' ' * 100000"});
  ASSERT_GT(swept.tallies.size(), 1);
  for (const auto& [tally, rows] : swept.tallies) {
    EXPECT_EQ(tally.count, rows);
    EXPECT_EQ((tally.passed + 1) / 2, rows);
  }
  EXPECT_EQ(swept.tallies.back().first.passed, 200);
}

TEST(Sweep, FindsAPeriodThroughEarlierValues) {
  const Swept rest(kTakeAway, {{"n", "10..19"}},
                   {.print = "n % 2",
                    .done = {.passed = 8, .count = 8},
                    .earlier_values = {"7", "7", "7", "1", "0", "1", "0", "1"}});
  EXPECT_THAT(rest.rows, ElementsAre("18=0", "19=1"));
  EXPECT_EQ(rest.summary.period, 2);
  EXPECT_EQ(rest.summary.periodic_from, 13);
}

TEST(Sweep, GivesUpOnAPeriodThatDoesNotFitInMemory) {
  const Swept swept(kTakeAway, {{"n", "1..3000"}}, {.print = "str(n) + ' ' * 1000"},
                    {.memory_bytes = 2 << 20});
  EXPECT_EQ(swept.summary.tally.count, 3000);
  EXPECT_THAT(swept.summary.notes, ElementsAre(HasSubstr("too many values")));
}

TEST(Sweep, TheWholeSweepsTimeLimitIsAnError) {
  EXPECT_TRUE(Fails(
      [] { Swept(kTakeAway, {{"n", "666..667"}}, {}, {.time = std::chrono::milliseconds(50)}); },
      Reason::kOutOfTime));
}

TEST(Sweep, AFailureComesAfterTheCellsBeforeItAndNamesItsOwn) {
  struct Counter : SweepSink {
    void OnHeading(const SweepHeading& /*heading*/) override {}
    void OnCell(const SweepCell& /*cell*/) override { ++cells; }
    int cells = 0;
  } counter;
  Budget budget({.threads = 3});
  EXPECT_TRUE(Fails([&] { Sweep({kTakeAway, {{"most", "1..99"}}}, {}, budget, counter); },
                    Reason::kBadSetting, {"at most=13", "unlucky"}));
  EXPECT_EQ(counter.cells, 12);
}

TEST(Sweep, RefusesWhatMakesNoSense) {
  const auto refuses = [](const Setting& setting, const SweepOptions& options, const char* text) {
    return Fails([&] { Swept(kTakeAway, {setting}, options); }, Reason::kBadSetting, {text});
  };
  EXPECT_TRUE(refuses({"mots", "1..3"}, {}, "did you mean most"));
  EXPECT_TRUE(refuses({"n", "1.."}, {}, "both its ends"));
  EXPECT_TRUE(refuses({"n", "1..10..2"}, {}, "k=0..4 'n=1+2*k'"));
  EXPECT_TRUE(refuses({"n", "1...5"}, {}, "two dots"));
  EXPECT_TRUE(refuses({"n", "[1..5]"}, {}, "inside brackets"));
  EXPECT_TRUE(refuses({"n", "1..most"}, {}, "only the names set before it"));
  EXPECT_TRUE(Fails([] { Swept(kTakeAway, {}, {.print = "n", .count = true}); },
                    Reason::kBadRequest, {"--count"}));
  EXPECT_TRUE(Fails([] { Swept(kTakeAway, {}, {.print = "n", .sum = "n"}); }, Reason::kBadRequest,
                    {"--sum"}));
  EXPECT_TRUE(Fails(
      [] { Swept(kTakeAway, {{"a", "['x' * 10**4] * 4000"}, {"b", "a"}}, {.print = "len(b)"}); },
      Reason::kLimitPassed, {"1000000 items"}));
  EXPECT_TRUE(refuses({"turn", "0..2"}, {}, "turn must be"));
  EXPECT_TRUE(refuses({"n", "1..3"}, {.where = "winer == FIRST"}, "winner"));
  EXPECT_TRUE(refuses({"n", "1..3"}, {.sum = "wins"}, "adds up numbers"));
  EXPECT_TRUE(Fails([] { Swept({"binary-primes"}, {}, {.print = "grundy"}); }, Reason::kBadRequest,
                    {"no Grundy values"}));
}

TEST(Sweep, GoesOnFromAnyCell) {
  const std::vector<Setting> settings = {{"most", "1..3"}, {"n", "0..most"}};
  const Swept whole(kTakeAway, settings);
  for (uint64_t done = 0; done <= whole.rows.size(); ++done) {
    const Swept rest(kTakeAway, settings, {.done = {.passed = done, .count = done}});
    EXPECT_THAT(rest.rows, ::testing::ElementsAreArray(std::span(whole.rows).subspan(done)));
    EXPECT_EQ(rest.summary.tally.count, whole.rows.size());
  }
}

// Its rows fill the reorder buffer several times over, while workers wait for the same instances.
TEST(Sweep, KeepsOrderWhenWorkersMustWait) {
  const Swept swept(kTakeAway, {{"j", "1..3"}, {"most", "1..2"}, {"n", "0..59"}},
                    {.print = "str(j * grundy) + ' ' * 100000"});
  ASSERT_EQ(swept.rows.size(), 360);
  for (int i = 0; i < 360; ++i) {
    const int j = 1 + i / 120;
    const int most = 1 + i / 60 % 2;
    ASSERT_THAT(swept.rows[i], ::testing::StartsWith(absl::StrCat(j, ":", most, ":", i % 60, "=",
                                                                  j * (i % 60 % (most + 1)), " ")));
  }
}

std::optional<PeriodFinder::Period> PlainPeriod(const std::vector<std::string>& values) {
  std::optional<PeriodFinder::Period> best;
  for (size_t period = 1; period <= values.size() / 3; ++period) {
    size_t start = values.size() - period;
    while (start > 0 && values[start - 1] == values[start - 1 + period]) --start;
    const size_t filled = values.size() - start;
    if (filled < 3 * period || 2 * filled < values.size()) continue;
    if (!best || period + start < best->length + best->start) best = {period, start};
  }
  return best;
}

TEST(Period, AgreesWithThePlainDefinition) {
  Random random(1);
  Budget budget;
  int found = 0;
  for (int trial = 0; trial < 2000; ++trial) {
    std::vector<std::string> values(random.Below(40));
    const size_t period = 1 + random.Below(8);
    const size_t noise = period + random.Below(20);
    PeriodFinder finder(budget);
    for (size_t i = 0; i < values.size(); ++i) {
      values[i] = i < noise ? std::to_string(random.Below(2)) : values[i - period];
      finder.Add(values[i]);
    }
    ASSERT_EQ(finder.Find(), PlainPeriod(values)) << absl::StrJoin(values, "");
    found += finder.Find() ? 1 : 0;
  }
  EXPECT_GT(found, 300);
}

}  // namespace
}  // namespace zermelo::testing
