// Rules from strangers: whatever they do ends in an Error.

#include "core/rules/limits.h"

#include <gtest/gtest.h>

#include "core/rules/rules.h"
#include "tests/core/rules/excess.h"

namespace zermelo::testing {
namespace {

TEST(RulesLimits, SizeOfTheFile) {
  const std::string game = AtTop("") + "#";
  const std::string largest = game + std::string(rules::kMostSourceBytes - game.size(), 'x');
  EXPECT_EQ(SolveRules(largest).verdict.winner, Winner::kFirst);
  EXPECT_TRUE(PassesLimit(largest + "x", "1 MiB"));
  EXPECT_TRUE(PassesLimit("class State:\n" + Times(1001, " f{0}: int = 0\n"), "1000 fields"));
}

TEST(RulesLimits, Nesting) {
  constexpr size_t kDeep = 20'000;
  for (const std::string& deep :
       {Times(kDeep, "(") + "1" + Times(kDeep, ")"), Times(kDeep, "[") + Times(kDeep, "]"),
        Times(kDeep, "-") + "1", Times(kDeep, "not ") + "1", Times(kDeep, "1+") + "1",
        Times(kDeep, "1**") + "1", Times(kDeep, "1 if 1 else ") + "1", "x" + Times(kDeep, "[0]"),
        "x" + Times(kDeep, ".a"), "x" + Times(kDeep, "()"),
        "f'" + Times(kDeep, "{{1:") + Times(kDeep, "}}") + "'"}) {
    EXPECT_TRUE(PassesLimit(AtTop("x = " + deep), "200 levels")) << deep.substr(0, 20);
  }
  std::string blocks;
  for (size_t i = 0; i < 300; ++i) blocks += std::string(i, ' ') + "if 1:\n";
  EXPECT_TRUE(PassesLimit(blocks, "200 levels"));
}

TEST(RulesLimits, NestingThroughFunctions) {
  for (const std::string& deep :
       {Times(2000, "def f{0}(): return f{1}()\n") + "f0()",
        Times(2000, "def f{0}(): yield from f{1}()\n") + "x = list(f0())",
        Times(2000, "def f{0}(): yield from zip([1], f{1}())\n") + "x = list(f0())",
        "x = [0" + Times(2000, " for a in [1]") + "]",
        "x = [0 for a in [1]" + Times(2000, " if a") + "]"}) {
    EXPECT_TRUE(PassesLimit(AtTop(deep), "600 levels")) << deep.substr(0, 40);
  }
  const std::string lawful = Times(100, "def f{0}(): return f{1}() + 1\n") + "def f100(): return 0";
  EXPECT_NO_THROW(SolveRules(AtTop(lawful + "\nassert f0() == 100")));
}

TEST(RulesLimits, ATypeWithoutEndIsLeftOpen) {
  for (const char* endless : {"x = []\nx.append(x)", "x = None\nwhile 0: x = (x, 1)",
                              "def f(x, n): return f([x], n - 1) if n else x\nf(1, 3)",
                              "def f(n): return n and [f(n - 1)]\nf(3)"}) {
    EXPECT_NO_THROW(SolveRules(AtTop(endless))) << endless;
  }
  EXPECT_NO_THROW(SolveRules(AtTop("t0 = 1\n" + Times(30, "t{1} = t{0}, t{0}\n"))));
}

TEST(RulesLimits, CheckingThatWouldTakeForEver) {
  const std::string doubling = Times(40, "def f{0}():\n yield from f{1}()\n yield from f{1}()\n");
  EXPECT_TRUE(Fails([&] { SolveRules(AtTop(doubling + "def f40(): yield 1\nx = sum(f0())")); },
                    Reason::kLimitPassed, {"steps"}));
}

TEST(RulesLimits, Integers) {
  for (const char* huge :
       {"2**2**20", "3**10**30", "1 << 10**30", "2**600_000 * 2**600_000", "factorial(10**9)",
        "factorial(10**30)", "comb(10**30, 10**9)", "comb(10**7, 10**6)", "int('9' * 400_000)",
        "lcm(2**1_000_000, 3**100_000)"}) {
    EXPECT_TRUE(PassesLimit(AtTop(std::string("x = ") + huge), "1048576 bits")) << huge;
  }
  for (const char* dear :
       {"is_prime(2**16384 + 1)", "pow(3, 2**16384, 7)", "pow(3, 5, 2**16384)"}) {
    EXPECT_TRUE(PassesLimit(AtTop(std::string("x = ") + dear), "16384 bits")) << dear;
  }
  EXPECT_NO_THROW(SolveRules(AtTop("assert (2**(2**20 - 1)).bit_length() == 2**20")));
}

TEST(RulesLimits, Lengths) {
  for (const char* huge :
       {"[0] * 10**9", "[0, 1] * 10**30", "'ab' * 2**25", "list(range(10**30))",
        "set(range(10**9))", "sorted(range(10**9))", "f'{1:999999999999999999999}'",
        "('a' * 10**4).join(['b'] * 10**4)", "list(product([0], repeat=10**9))"}) {
    EXPECT_TRUE(PassesLimit(AtTop(std::string("x = ") + huge), "33554432 items")) << huge;
  }
  EXPECT_TRUE(PassesLimit(InMoves("yield move('a' * 10**6)"), "100000 characters"));
}

TEST(RulesLimits, CallDepth) {
  const std::string count = "def f(n): return 0 if n == 0 else f(n - 1) + 1\n";
  EXPECT_NO_THROW(SolveRules(AtTop(count + "assert f(99_999) == 99_999")));
  EXPECT_TRUE(PassesLimit(AtTop(count + "f(-1)"), "100000 deep"));
  EXPECT_TRUE(PassesLimit(AtTop("def f(): yield from f()\nx = list(f())"), "100000 deep"));
}

TEST(RulesLimits, MovesOfOnePosition) {
  Budget budget;
  const auto definition =
      ReadRules("my.game", InMoves("for i in range(10**30): yield move(i)"), budget);
  const auto game = definition->Bind({}, budget);
  size_t count = 0;
  const auto visit_all = [&] {
    game->NewReferee(budget)->Moves(game->Start({}, 0, budget),
                                    [&](const MoveView& /*move*/) { return ++count > 0; });
  };
  EXPECT_TRUE(Fails(visit_all, Reason::kLimitPassed, {"10000000 moves"}));
  EXPECT_EQ(count, rules::kMostMoves);
}

TEST(RulesLimits, AMessageStaysShort) {
  EXPECT_TRUE(Fails([] { SolveRules(AtTop("assert False, 'a' * 10**6")); }, Reason::kBadSetting,
                    {": " + std::string(2000, 'a') + " ...\n"}));
}

// Each would run for hours, in little memory.
std::vector<std::string> Endless() {
  const std::string wide = "a = [[[0] * 9999] * 9999] * 9999\nb = [[[0] * 9999] * 9999] * 9999\n";
  return {
      AtTop("while True: pass"),
      AtTop("while True: continue"),
      AtTop("x = sum(range(10**30))"),
      AtTop("x = divisors((2**89 - 1) * (2**107 - 1))"),
      AtTop("x = any(False for p in permutations(range(30)))"),
      AtTop("x = 'a' * 10**6 + 'b' in 'a' * 2 * 10**6"),
      AtTop("def f(n): return n and f(n - 1) + f(n - 1)\nf(99)"),
      AtTop(wide + "x = a == b"),
      AtTop(wide + "x = sorted([a, b])"),
      AtTop("def show(s):\n while True: pass"),
      AtTop("def canonical(s):\n while True: pass"),
      InMoves("while True: x = [2**99] * 9\n yield move(1)"),
  };
}

TEST(RulesLimits, EndlessWorkStopsAtTheDeadline) {
  for (const std::string& source : Endless()) EXPECT_TRUE(StopsAtTheDeadline(source)) << source;
}

TEST(RulesLimits, EndlessWorkStopsWhenCancelled) {
  for (const std::string& source : Endless()) EXPECT_TRUE(StopsWhenCancelled(source)) << source;
}

TEST(RulesLimits, MemoryIsChargedAndGivenBack) {
  for (const std::string& source : {
           AtTop("x = [0] * 10**7"),
           AtTop("x = [2**10**6 + i for i in range(1000)]"),
           AtTop("x = str([[0] * 5000] * 5000)"),
           AtTop("def f(" + Times(99, "a{0}=0,") + "): return f()\nf()"),
           AtTop("x = [" + Times(50'000, "0,") + "]"),
           AtTop(Times(17, "def f{0}():\n yield from f{1}()\n yield from f{1}()\n") +
                 "def f17(): yield 1\nx = sum(f0())"),
           AtTop("t0 = 1, 'a'\n" + Times(30, "t{1} = *t{0}, *t{0}\n")),
           InMoves("for i in range(10**6): yield move(i)"),
           InMoves("yield move(1, n=2 * s.n)"),
       }) {
    EXPECT_TRUE(RunsOutOfMemoryAndGivesItBack(source)) << source.substr(0, 50);
  }
}

TEST(RulesLimits, AGamePaysForItsCode) {
  Budget budget;
  const auto definition = ReadRules("my.game", AtTop(Times(10'000, "x = {0}\n")), budget);
  const auto game = definition->Bind({}, budget);
  EXPECT_GT(budget.memory_used(), 1 << 20);
}

TEST(RulesLimits, GarbageIsNotKept) {
  EXPECT_NO_THROW(
      SolveRules(AtTop("for i in range(10_000): x = [i] * 1000"), {.memory_bytes = 8 << 20}));
}

}  // namespace
}  // namespace zermelo::testing
