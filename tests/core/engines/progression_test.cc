// Moves that are taken many at once, as progressions or by the sieve, against plain loops.

#include <set>
#include <string>
#include <vector>

#include "core/base/random.h"
#include "core/engines/fill/mark_splits.h"
#include "tests/core/engines/array_bench.h"

namespace zermelo::testing {
namespace {

constexpr PlanOptions kGrouping = {.arrays = PlanOptions::Arrays::kAlways,
                                   .least_compact_bytes = 0,
                                   .least_moves_for_progressions = 0};

// Loop number `i` of a game on x and y. Each of its moves lowers one and raises neither.
std::string RandomLoop(int i, bool is_scored, Random& random) {
  const auto pick = [&](std::vector<std::string> options) {
    return options[random.Below(options.size())];
  };
  const std::string move = fmt::format(
      "yield move(({}, k), x=a, y=b{})", i,
      is_scored ? pick({", points=k", ", points=3 - 2 * k", ", points=s.y % 4, again=s.x % 3 == 0"})
                : pick({"", "", ", again=s.y % 5 == 0"}));
  const std::string target =
      pick({"s.x - k, s.y", "s.x, s.y - k", "s.x - k, s.y - 2 * k", "s.x - 1, s.y - k + 1",
            "s.x - 1 - s.y % 2, s.y", "max(s.x - k, s.x // 2 - 1), s.y - 1",
            "min(s.x, s.y - k), s.y - k"});
  const std::string guard =
      pick({"True", "k > 2", "k != 3", "a != b", "a == b", "2 * k <= s.y", "b", "a + 9 >= s.x"});
  const std::string body =
      fmt::format("        a, b = {}\n        if a < 0 or b < 0: {}\n        if {}: {}\n", target,
                  pick({"break", "continue"}), guard, move);
  const std::string head = pick({"for k in range(1, s.x + 2):", "for k in range(s.y, 0, -1):",
                                 "for k in range(1, 2 * s.y, 1 + s.x % 3):", ""});
  if (!head.empty()) return fmt::format("    {}\n{}", head, body);
  return fmt::format("    k = 0\n    while k < s.x:\n        k += 1\n{}", body);
}

class Progression : public ::testing::TestWithParam<int> {};

TEST_P(Progression, AgreesWithMinimaxOnRandomLoops) {
  Random random(GetParam());
  const bool is_scored = GetParam() % 3 == 2;
  std::string rules = "class State:\n    x: int = 14\n    y: int = 25\n";
  if (!is_scored) rules += "def stuck(s):\n    return ENDS[(s.y + seed) % 3]\n";
  rules += "def moves(s):\n";
  for (int i = 0; i < 4; ++i) rules += RandomLoop(i, is_scored, random);
  SCOPED_TRACE(rules);
  ArrayBench(rules, GetParam(), kGrouping)
      .ExpectSolvedBy(kFilled, GetParam() % 3 == 1 ? Goal::kFastest : Goal::kValue);
}

INSTANTIATE_TEST_SUITE_P(Seeds, Progression, ::testing::Range(0, 9));

TEST(Progressions, RunAcrossTheRowsOfAnInterval) {
  ArrayBench(R"(
class State:
    lo: int = 0
    hi: int = 40
def result(s):
    if mix(s.lo, s.hi) % 23 == 0 and s.hi - s.lo < 30:
        return ENDS[s.lo % 3]
def moves(s):
    for k in range(1, (s.hi - s.lo + 1) // 2 + 1):
        yield move(k, lo=s.lo + k)
        yield move(-k, hi=s.hi - k)
)",
             0, kGrouping)
      .ExpectSolvedBy(kFilled, Goal::kValue);
}

TEST(Progressions, FindTheLossesOfWythoffOnSeveralThreads) {
  constexpr int kSide = 900;
  ArrayBench bench(fmt::format(R"(
class State:
    heaps: tuple[int, int] = ({0}, {0})
def moves(s):
    a, b = s.heaps
    for i, j, most in ((1, 0, a), (0, 1, b), (1, 1, min(a, b))):
        for k in range(1, most + 1):
            yield move((i, j, k), heaps=(a - i * k, b - j * k))
)",
                               kSide),
                   0, kGrouping);
  Solver& solver = bench.plan.solver(Goal::kValue);
  EXPECT_EQ(solver.Solve(bench.start).score, kWin);
  const auto score_at = [&](int a, int b) {
    const Datum heaps = {.kind = Datum::Kind::kTuple, .items = {Datum::Int(a), Datum::Int(b)}};
    return solver.Solve(bench.game().Start({{"heaps", heaps}}, 0, bench.budget)).score;
  };
  std::set<int> used;
  for (int gap = 0, a = 0; a + gap < kSide; ++gap) {
    ASSERT_EQ(score_at(a, a + gap), kLoss) << a;
    ASSERT_EQ(score_at(a + gap + 1, a), kWin) << a;
    used.insert({a, a + gap});
    while (used.contains(a)) ++a;
  }
  EXPECT_EQ(bench.engine(), kFilled);
}

TEST(Progressions, GiveGrundyValuesOfSplits) {
  constexpr int kHeaps = 700;
  std::vector<uint32_t> values;
  for (int n = 0; n < kHeaps; ++n) {
    std::vector<bool> reached(size_t{4} * kHeaps);
    for (int left = 1; 2 * left < n; ++left) reached[values[left] ^ values[n - left]] = true;
    for (int rest = n / 2; rest < n; ++rest) reached[values[rest]] = true;
    values.push_back(0);
    while (reached[values.back()]) ++values.back();
  }
  ArrayBench bench(R"(
class State:
    n: int = 0
def moves(s):
    for left in range(1, s.n // 2 + 1):
        if left != s.n - left:
            yield parts(left, State(n=s.n - left), State(n=left))
    for rest in range(s.n // 2, s.n):
        yield parts(-1 - rest, State(n=rest))
)",
                   0, kGrouping);
  for (int n = kHeaps - 1; n > 0; --n)
    ASSERT_EQ(bench.plan.grundy().Of(bench.At(n)), values[n]) << n;
  EXPECT_EQ(bench.engine(), kFilled);
}

TEST(SplitMarker, MarksWhatALoopDoesUpToAnUnknownCode) {
  if (SplitMarker() == nullptr) GTEST_SKIP() << "this processor has no instructions for it";
  constexpr uint16_t kKnown = 1 << 15;
  Random random(0);
  for (const uint64_t values : {3, 100, 256, 300, 5000}) {
    std::vector<uint16_t> codes(2000);
    for (uint16_t& code : codes) code = static_cast<uint16_t>(kKnown + random.Below(values));
    const size_t unknown = 500 + random.Below(400);
    codes[values % 2 == 0 ? unknown : codes.size() - 1 - unknown] = 0;
    std::vector<uint32_t> found(kKnown);
    const uint64_t done = SplitMarker()(codes.data(), &codes.back(), 1000, found.data(), 7);
    EXPECT_EQ(done, unknown / 32 * 32);
    std::vector<uint32_t> wanted(kKnown);
    for (size_t i = 0; i < done; ++i) wanted[codes[i] ^ codes[codes.size() - 1 - i]] = 7;
    EXPECT_EQ(found, wanted) << values;
  }
}

// One heap is drawn in the last, so the sieve must give way.
TEST(Sieve, AgreesWithALoop) {
  constexpr int kHeaps = 30'000;
  const std::vector<std::string> loops = {
      "for r in range(isqrt(s.n), 0, -1): yield move(r, n=s.n - r * r)",
      "k = 1\n    while k * k <= s.n:\n        yield move(k, n=s.n - k * k)\n        k += 1",
      "for t in SQUARES:\n        if s.n - t < 0: break\n        yield move(t, n=s.n - t)"};
  for (size_t i = 0; i < loops.size(); ++i) {
    const int drawn = i == 2 ? 15'000 : -1;
    std::vector<int> scores(kHeaps, kLoss);
    for (int n = 0; n < kHeaps; ++n) {
      for (int r = 1; r * r <= n; ++r) scores[n] = std::max(scores[n], -scores[n - r * r]);
      if (n == drawn) scores[n] = kDraw;
    }
    ArrayBench bench(fmt::format(R"(
from math import isqrt
SQUARES = [r * r for r in range(1, 300)]
class State:
    n: int = 0
def result(s):
    if s.n == {}: return DRAW
def moves(s):
    {}
)",
                                 drawn, loops[i]));
    for (int n = kHeaps - 1; n >= 0; --n)
      ASSERT_EQ(bench.plan.solver(Goal::kValue).Solve(bench.At(n)).score, scores[n]) << i << n;
    EXPECT_EQ(bench.engine(), "array filled by a sieve");
  }
}

}  // namespace
}  // namespace zermelo::testing
