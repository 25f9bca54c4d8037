// Rules that are right.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "absl/strings/str_replace.h"
#include "core/query/describe.h"
#include "core/rules/rules.h"
#include "tests/core/rules/sample.h"
#include "tests/core/support/errors.h"
#include "tests/fuzz/rules_fuzzer.h"

namespace zermelo::testing {
namespace {

using std::filesystem::directory_iterator;
using std::filesystem::recursive_directory_iterator;
using ::testing::ElementsAre;

TEST(RulesFiles, EveryFeatureGivesWhatItsSampleAsserts) {
  size_t count = 0;
  for (const auto& sample : directory_iterator(Data() / "language")) {
    EXPECT_NO_THROW(SolveRules(ReadFile(sample.path()))) << sample.path();
    ++count;
  }
  EXPECT_GT(count, 10);
}

TEST(RulesFiles, DivisorsComeFromTheFactors) {
  EXPECT_NO_THROW(SolveRules(AtTop(R"(
for k in [*range(300), 1031 * 1033, 1031**2]:
    assert divisors(k) == [d for d in range(1, min(k, 1033) + 1) if k % d == 0] + [k] * (k > 1033)
assert divisors(2**64) == [2**i for i in range(65)]
assert divisors(10**18) == sorted(2**i * 5**j for i in range(19) for j in range(19))
p = 2**61 - 1
assert divisors(6 * p) == [1, 2, 3, 6, p, 2 * p, 3 * p, 6 * p])")));
}

TEST(RulesFiles, MovesMayComeFromAKeptOrReturnedGenerator) {
  const std::string rows =
      "def rows(s):\n r = list(s.row)\n if r[0]:\n  r[0] = 0\n  yield r\n  r[0] = 1\n";
  for (const char* body : {"kept = rows(s)\n for r in kept: yield move(1, row=r)",
                           "return (move(1, row=reversed(r)) for r in rows(s))"}) {
    EXPECT_EQ(SolveRules(rows + InMoves(body)).line.end, "n=3 row=[0] used=set()") << body;
  }
}

TEST(RulesFiles, AGeneratorIsEmptyOnceItIsUsedUp) {
  EXPECT_NO_THROW(SolveRules(InMoves(R"(g = reversed([1, 2, s.n + 1])
 assert any(g) and list(zip(g, g)) == [(2, 1)] and not list(g)
 def twice(h): return sum(h), sum(h)
 assert twice(k for k in s.row) == (1, 0)
 if s.n: yield move(1, n=0))")));
}

TEST(RulesFiles, AHelperChangesTheSetThatItIsGiven) {
  EXPECT_NO_THROW(SolveRules(R"(
def visit(seen, x):
    seen |= {x}
def extended(seen, x):
    seen |= {x}
    return seen)" + InMoves(R"(seen = {1}
 same = seen
 visit(seen, s.n)
 assert same == {1, s.n}
 assert extended(s.used, 4) == {4} and not s.used
 if s.n: yield move(1, n=0))")));
}

TEST(RulesFiles, RunAlikeHoweverTheyAreSaved) {
  const std::string clean = ReadFile(Data() / "games/binary-primes.game");
  for (const std::string& saved : {
           "\xef\xbb\xbf" + clean,
           absl::StrReplaceAll(clean, {{"\n", "\r\n"}}),
           absl::StrReplaceAll(clean, {{"\n", "\r"}}),
           absl::StrReplaceAll(clean, {{"    ", "\t"}}),
           absl::StrReplaceAll(clean, {{"\n\n\n", " \t\n  \n\f\n      # \u265f \U0001f3b2\n"}}),
           absl::StrReplaceAll(clean, {{"mine", "gr\u00f6\u00dfe"}, {"per", "\u00e0"}}),
           clean.substr(0, clean.size() - 1),
           clean + "    # no final newline",
       }) {
    Budget budget;
    QueryContext context({{"my.game", saved}}, budget);
    EXPECT_EQ(context.subject().title, "Binary primes");
    const Solution solution = Solve(context);
    EXPECT_EQ(solution.verdict.score, -157);
    EXPECT_EQ(solution.line.end, "010011101");
  }
}

TEST(RulesFiles, FieldsHoldWhatIsStoredInThem) {
  const std::vector<std::pair<std::string, std::vector<std::string>>> kinds = {
      {"bool", {"True", "False"}},
      {"int", {"0", "-1", "4611686018427387903", "-4611686018427387904", "4611686018427387904"}},
      {"int", {"-340282366920938463463374607431768211456", "1"}},
      {"range(7, 8)", {"7"}},
      {"range(-3, 5)", {"-3", "4"}},
      {"range(-2**62, 2**62)", {"-4611686018427387904", "4611686018427387903"}},
      {"range(2**64)", {"0", "18446744073709551615"}},
      {"range(-1, 2**3000)", {"-1", "18446744073709551616"}},
      {"set[range(63)]", {"set()", "{0, 62}"}},
      {"set[range(-1, 130)]", {"{-1, 63, 129}", "{5}"}},
      {"set[range(10**6)]", {"{999999}", "{1}"}},
      {"set[int]", {"{-5, 18446744073709551616}", "set()", "{3}"}},
      {"list[bool, 70]", {"[True, False]", "[]"}},
      {"list[range(3), 3]", {"[2, 0, 0]", "[2, 0]", "[0]"}},
      {"list[range(3)]", {"[0, 0]", "[0]"}},
      {"list[int, 2]", {"[-1, 18446744073709551616]", "[]"}},
  };
  for (const auto& [type, values] : kinds) {
    for (const std::string& from : values) {
      for (const std::string& to : values) {
        const std::string source = fmt::format(
            "class State:\n a: range(2**60) = 2\n x: {} = {}\n z: int = -9\n"
            "def moves(s):\n if s.a == 2: yield move(1, a=1, x={})\n if s.a == 1: yield move(1, "
            "a=0)",
            type, from, to);
        EXPECT_EQ(SolveRules(source).line.end, fmt::format("a=0 x={} z=-9", to)) << source;
      }
    }
  }
}

TEST(RulesFiles, StorageCountsBitsAndNamesUnboundedFields) {
  for (const std::string& source : {AtTop(""), InMoves("if s.n: yield parts(1)")}) {
    Budget budget;
    const std::optional<Storage> storage = Describe({"my.game", source}, {}, budget).storage;
    ASSERT_TRUE(storage);
    EXPECT_EQ(storage->fixed_bits, 1 + (2 + 3 * 2) + 5);
    EXPECT_EQ(storage->fields.at(0).bits, std::nullopt);
    EXPECT_THAT(storage->fields.at(0).advice, ::testing::HasSubstr("range(n)"));
    EXPECT_EQ(storage->fields.at(2).bits, 5);
  }
}

TEST(RulesFiles, TheTurnMattersOnlyIfPlayCanSeeIt) {
  for (const auto& [code, matters] : {std::pair("def show(s): return f'{s.turn} {s}'", false),
                                      {"def canonical(s): return s if s == State() else s", false},
                                      {"def stuck(s): return FIRST", true},
                                      {"def stuck(s): return WIN if s == State() else LOSS", true},
                                      {"def stuck(s): return str(s).count('1')", true}}) {
    Budget budget;
    const auto definition = ReadRules("my.game", AtTop(code), budget);
    EXPECT_EQ(definition->Bind({}, budget)->traits().turn_matters, matters) << code;
  }
}

TEST(RulesFiles, SettingsAreExpressions) {
  const std::string source = AtTop(
      "word = param('a')\non = param(False)\ngrid = param([[1]])\n"
      "def show(s): return f'{word} {on} {grid} {s.row} {sorted(s.used)} {s.turn}'");
  const std::vector<Setting> settings = {
      {"word", "1+1"}, {"on", "true"},          {"grid", "[[2**70], []]"},           {"n", "0"},
      {"row", "1, 2"}, {"used", "range(1, 3)"}, {"turn", "sum(i for i in range(2))"}};
  EXPECT_EQ(SolveRules(source, {}, settings).line.end,
            "1+1 True [[1180591620717411303424], []] [1, 2] [1, 2] 1");
  for (const auto& [name, value, message] : {std::tuple("n", "[1]", "n must be int"),
                                             {"n", "1 +", "n:1:4: expected a value"},
                                             {"n", "1 // 0", "division by zero"},
                                             {"row", "[9]", "cannot hold 9"}}) {
    const Setting setting = {name, value};
    EXPECT_TRUE(Fails([&] { SolveRules(source, {}, {setting}); }, Reason::kBadSetting, {message}));
  }
}

TEST(RulesFiles, AFlagIsSetAsItIsShown) {
  const std::string source =
      "from enum import Flag\nSide = Flag('Side', 'A B')\n"
      "class State:\n sides = Side.A\ndef moves(s): return []";
  for (const char* value : {"Side(3)", "3"}) {
    EXPECT_EQ(SolveRules(source, {}, {{"sides", value}}).line.end, "sides=Side(3)");
  }
}

TEST(RulesFiles, ASumIsSolvedWithoutListingItsPositions) {
  // Kayles is a first-player win from any one row, and two equal rows cancel.
  const std::string kayles = ReadFile(Data() / "games/kayles.game");
  const Allowance small = {.memory_bytes = 4 << 20};
  EXPECT_EQ(SolveRules(kayles, small, {{"n", "400"}}).verdict.winner, Winner::kFirst);
  EXPECT_EQ(SolveRules(kayles + "start = [State(n=400)] * 2", small).verdict.winner,
            Winner::kSecond);
}

TEST(RulesFiles, DepthTakesNoNativeStack) {
  for (const char* kind : {"", "def stuck(s): return 1", "start = [State(n=100_000)]"}) {
    const std::string source = absl::StrReplaceAll(AtTop("") + kind, {{"= 3", "= 100_000"}});
    EXPECT_EQ(SolveRules(source).line.moves.size(), 100'000) << kind;
  }
}

TEST(RulesFiles, PartsTakeThePlaceOfThePartMovedIn) {
  const std::string source = InMoves(
      "if s.n > 1: yield parts('cut', State(n=s.n - 1), State(n=0), State(n=1))\n"
      " if s.n == 1: yield move('take', n=0)\n"
      "def show(s): return str(s.n)");
  Budget budget;
  QueryContext context({.game = {"my.game", source}, .after = {"cut"}}, budget);
  EXPECT_EQ(context.subject().position, "2 + 1");
  EXPECT_THAT(context.Rewind().LegalMoves(), ElementsAre("1/cut", "2/take"));
}

// Under the sanitizers this keeps the fuzzer's seeds clean, and it keeps the target building.
TEST(RulesFiles, ReplayThroughTheFuzzer) {
  int finished = 0;
  for (const char* folder : {"games", "bad-rules", "language", "python"}) {
    for (const auto& file : recursive_directory_iterator(Data() / folder)) {
      if (file.is_directory()) continue;
      const std::string source = ReadFile(file.path());
      finished += ExerciseRules(source) ? 1 : 0;
      ExerciseRules(source.substr(0, source.size() * 3 / 4));
    }
  }
  EXPECT_GT(finished, 0);
}

}  // namespace
}  // namespace zermelo::testing
