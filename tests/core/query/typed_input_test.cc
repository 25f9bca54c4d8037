// Settings and expressions as people type them: each means what it plainly says, or is refused.

#include <gmock/gmock.h>

#include "core/query/solve.h"
#include "core/query/sweep.h"
#include "tests/core/support/errors.h"

namespace zermelo::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

const GameSource kManyNames = {"names.game", R"(
games = param(5)
heaps = param([1])
graph = param([[1]])
code = param([7])
misere = param(False)
wins = 9
class State:
    n: range(-9, 10**7) = 4
    distance: int = 70
    left: set[int] = {1}
def score(x):
    return 100 + x
def moves(s):
    for k in range(1, min(3, s.n) + 1):
        yield move(k, n=s.n - k)
)"};

struct ValueList : SweepSink {
  void OnHeading(const SweepHeading& /*heading*/) override {}
  void OnCell(const SweepCell& cell) override { values.push_back(cell.value.value_or("?")); }

  std::vector<std::string> values;
};

std::vector<std::string> ValuesOf(const std::vector<Setting>& settings, const SweepOptions& options,
                                  const GameSource& game = kManyNames) {
  Budget budget({.memory_bytes = size_t{1} << 30});
  ValueList sink;
  Sweep({game, settings}, options, budget, sink);
  return sink.values;
}

std::string Printed(const std::string& expression, const std::vector<Setting>& settings = {}) {
  try {
    return ValuesOf(settings, {.print = expression}).at(0);
  } catch (const Error& error) {
    EXPECT_EQ(error.reason(), Reason::kBadSetting);
    return error.what();
  }
}

// What the setting comes to, or why it is refused. A question and a sweep must agree.
std::string Read(const std::string& name, const std::string& value) {
  const std::string swept = Printed(name == "left" ? "s.left" : name, {{name, value}});
  try {
    Budget budget;
    QueryContext context({kManyNames, {{name, value}}}, budget);
    if (name == "turn") EXPECT_EQ(std::to_string(context.subject().turn), swept);
    if (name == "n") EXPECT_THAT(context.subject().position, HasSubstr("n=" + swept + " "));
    if (name != "turn" && name != "n" && name != "left") {
      EXPECT_THAT(context.subject().parameters, ::testing::Contains(name + "=" + swept));
    }
  } catch (const Error& error) {
    EXPECT_EQ(error.what(), swept);
  }
  return swept;
}

TEST(TypedInput, WhatIsPlainIsTaken) {
  EXPECT_EQ(Read("n", "1e6"), "1000000");
  EXPECT_EQ(Read("n", "2.5E+2 + 1"), "251");
  EXPECT_EQ(Read("n", "1200e-2"), "12");
  EXPECT_EQ(Read("n", "7.0"), "7");
  EXPECT_EQ(Read("n", "9-1"), "8");
  EXPECT_EQ(Read("turn", "second"), "1");
  EXPECT_EQ(Read("turn", "FIRST"), "0");
  EXPECT_EQ(Read("misere", "Yes"), "True");
  EXPECT_EQ(Read("code", "0.137"), "[1, 3, 7]");
  EXPECT_EQ(Read("code", ".070"), "[0, 7, 0]");
  EXPECT_EQ(Read("heaps", "{5, 3, 3}"), "[5, 3, 3]");
  EXPECT_EQ(Read("heaps", "{k % 2 for k in range(3)}"), "[0, 1]");
  EXPECT_EQ(Read("heaps", "{2, 2} if 1 < 2 else {1}"), "[2, 2]");
  EXPECT_EQ(Read("heaps", "{}"), "[]");
  EXPECT_EQ(Read("heaps", "1,500"), "[1, 500]");
  EXPECT_EQ(Read("graph", "{{2, 1, 1}, {}}"), "[[2, 1, 1], []]");
  EXPECT_EQ(Read("left", "{3, 1, 3}"), "{1, 3}");
  EXPECT_THAT(ValuesOf({{"turn", "first..second"}, {"n", "1e1..1.1e1"}}, {.print = "turn * n"}),
              ElementsAre("0", "0", "10", "11"));
}

TEST(TypedInput, WhatWouldBeMisreadIsRefusedWithTheSpellingThatWorks) {
  EXPECT_THAT(Read("n", "1,000,000"), HasSubstr("n=1000000"));
  EXPECT_THAT(Read("n", "1,500"), HasSubstr("n=1500"));
  EXPECT_THAT(Read("n", "1..2,500"), HasSubstr("n=1..2500"));
  EXPECT_THAT(Read("n", "1.000"), HasSubstr("1 or 1000"));
  EXPECT_THAT(Read("n", "1.5"), HasSubstr("n must be int, not '1.5'"));
  EXPECT_THAT(Read("n", "1e-1"), HasSubstr("n must be int"));
  EXPECT_THAT(Read("n", "1-9"), HasSubstr("n=1..9"));
  EXPECT_THAT(Read("n", "1:9"), HasSubstr("n=1..9"));
  EXPECT_THAT(Read("n", "X...O...."), HasSubstr("--after"));
  EXPECT_THAT(Read("heaps", "[1,000,1]"), HasSubstr("write 1000"));
  EXPECT_THAT(Read("heaps", "0.137"), HasSubstr("square brackets"));
  EXPECT_THAT(Read("heaps", "X...O...."), HasSubstr("'heaps=[1, 0, 0, 0, 2, 0, 0, 0, 0]'"));
  EXPECT_THAT(Read("heaps", "3 4 5"), HasSubstr("square brackets"));
  EXPECT_THAT(Printed("n", {{"x", "{2, 2}"}, {"heaps", "x"}}), HasSubstr("square brackets"));
  EXPECT_THAT(Read("code", "4.07"), HasSubstr("must begin with 0."));
  EXPECT_THAT(Printed("n", {{"heaps", "3"}, {"heaps", "4"}}), HasSubstr("'heaps=[3, 4]'"));
}

TEST(TypedInput, ACaretBesideADecimalIsRefused) {
  for (const char* power :
       {"10^6", "2^n", "n^2", "n ^ 2", "3*2 ^ n", "n % 2^n", "n^(2)", "10^-1"}) {
    EXPECT_THAT(Printed(power), HasSubstr("write **")) << power;
  }
  EXPECT_EQ(Printed("(n ^ n, n ^ 1, n ^ 0b10, 0x3 ^ n, n % 3 ^ n)"), "(0, 5, 6, 7, 5)");
}

TEST(TypedInput, ANameWithTwoMeaningsNeedsItsPrefix) {
  EXPECT_THAT(Printed("distance"), HasSubstr("solved.distance for the result, or s.distance"));
  EXPECT_THAT(Printed("games"), HasSubstr("a parameter; write solved.games"));
  EXPECT_THAT(Printed("wins"), HasSubstr("a top-level value; write solved.wins"));
  EXPECT_EQ(Printed("(s.distance, solved.distance, solved.games, solved.wins, s.turn)"),
            "(70, 2, 7, [], 0)");
  EXPECT_EQ(Printed("(games, distance, solved.distance)", {{"games", "8"}, {"distance", "6"}}),
            "(8, 6, 2)");
  EXPECT_EQ(Printed("(score, score(1))"), "(-1, 101)") << "a function hides nothing";
  EXPECT_EQ(Printed("[distance for distance in range(2)]"), "[0, 1]");
  EXPECT_THAT(Printed("solved.winer"), HasSubstr("did you mean solved.winner?"));
  EXPECT_THAT(ValuesOf({{"winner", "7..7"}, {"n", "winner"}}, {}), ElementsAre("FIRST"));
}

TEST(TypedInput, TestsThatCannotVaryAreRefused) {
  const std::vector<std::pair<std::string, std::string>> tests = {
      {"winner == LOSS", "winner == SECOND"},
      {"WIN != solved.winner", "FIRST, SECOND or DRAW"},
      {"winner in (WIN, DRAW)", "FIRST, SECOND or DRAW"},
      {"winner == 1", "FIRST, SECOND or DRAW"},
      {"winner == 'FIRST'", "FIRST, SECOND or DRAW"},
      {"winner", "always true"},
      {"not winner", "always true"},
      {"n > 1 and winner", "always true"},
      {"bool(winner)", "always true"},
      {"winner == FIRST or SECOND", "in (a, b)"},
      {"n == 1 or 2", "in (a, b)"},
      {"n == 1 or 0", "in (a, b)"},
      {"n == (1 or 2)", "in (a, b)"},
      {"turn > 1", "1 for the second"},
      {"turn == -1", "1 for the second"},
      {"n < 1,500", "tuple"},
      {"turn == 2", "1 for the second"},
      {"solved.distance is None", "distance == -1"},
      {"solved.wins == (1,)", "never equals a tuple"},
      {"heaps[:1] in [(1,), (2,)]", "never equals a tuple"},
  };
  for (const auto& [where, advice] : tests) {
    EXPECT_TRUE(Fails([&] { ValuesOf({}, {.where = where}); }, Reason::kBadSetting, {advice}))
        << where;
  }
}

TEST(TypedInput, SecondsKeepTheirFraction) {
  EXPECT_EQ(Printed("0 < seconds < 1e3"), "True");
  EXPECT_EQ(Printed("seconds * 10**6 == microseconds"), "True");
  EXPECT_EQ(Printed("seconds - seconds - 1.5"), "-1.500000");
  EXPECT_EQ(Printed("seconds + 0.5 > 0.5"), "True");
  EXPECT_THAT(Printed("seconds // 2"), HasSubstr("microseconds // 1000"));
}

TEST(TypedInput, FixedSettingsAreCheckedThoughNothingIsSolved) {
  const auto count = [](const GameSource& game, const std::vector<Setting>& settings) {
    return [=] { ValuesOf(settings, {.count = true}, game); };
  };
  EXPECT_TRUE(Fails(count({"wythoff"}, {{"a", "-8"}, {"b", "1..3"}}), Reason::kBadSetting, {"-8"}));
  EXPECT_TRUE(Fails(count({"subtraction"}, {{"allowed", "[0]"}, {"n", "1..3"}}),
                    Reason::kBadSetting, {"amounts must be positive"}));
  EXPECT_TRUE(Fails(count({"chomp"}, {{"height", "1..3"}, {"width", "0"}}), Reason::kBadSetting,
                    {"at least one"}));
  EXPECT_TRUE(Fails(count({"wythoff"}, {{"a", "3..1"}, {"turn", "2"}}), Reason::kBadSetting,
                    {"turn must be"}));
  const GameSource bounded = {"a.game",
                              "k = param(1)\nn = param(1)\nassert k <= n\nclass State:\n x: int = "
                              "0\ndef moves(s): return []"};
  EXPECT_THAT(ValuesOf({{"k", "100"}, {"n", "1..100"}}, {.where = "n >= k"}, bounded),
              ElementsAre("SECOND"));
  // The default width is too narrow for these rows, but no cell has it.
  EXPECT_THAT(ValuesOf({{"width", "9..10"}, {"rows", "[9]"}}, {}, {"chomp"}),
              ElementsAre("FIRST", "FIRST"));
}

TEST(TypedInput, ACellThatRunsOutOfTimeSpoilsNoOther) {
  const GameSource unbounded = {"put.game", R"(
class State:
    n: int = 5
def moves(s):
    if s.n < 4:
        yield move("on", n=s.n - 1)
    elif s.n < 5:
        yield move("end", n=5)
)"};
  EXPECT_THAT(ValuesOf({{"n", "2..5"}}, {.cell_time = std::chrono::milliseconds(500)}, unbounded),
              ElementsAre("?", "?", "FIRST", "SECOND"));
}

TEST(TypedInput, ACycleInOneCellSendsNoOtherDownAnEndlessLine) {
  const GameSource game = {"loop.game", R"(
class State:
    n: int = 1
def moves(s):
    if s.n == 1:
        yield move("stay")
    elif s.n > 1:
        yield move("win", n=0)
        yield move("grow", n=s.n + 1)
)"};
  EXPECT_THAT(ValuesOf({{"n", "1..3"}}, {}, game), ElementsAre("DRAW", "FIRST", "FIRST"));
}

}  // namespace
}  // namespace zermelo::testing
