// Large heaps of subtraction games, against a loop.

#include <array>
#include <bit>
#include <vector>

#include "tests/core/engines/array_bench.h"

namespace zermelo::testing {
namespace {

TEST(PeriodicValues, AgreeWithALoop) {
  constexpr int kHeap = 30'000;
  for (int seed = 0; seed < 12; ++seed) {
    const int unit = 1 + seed % 2;
    const std::array takes = {unit * (1 + seed % 3), unit * (4 + seed), unit * (17 + seed * 5 % 7)};
    const bool has_ends = seed % 4 >= 2;
    ArrayBench bench(
        fmt::format("class State:\n n: int = {}\n{}def moves(s):\n for take in ({}, {}, {}):\n"
                    "  if take <= s.n and (s.n > 99 or take < 9): yield move(take, n=s.n - take)\n",
                    kHeap, has_ends ? "def result(s):\n if s.n < 30: return ENDS[s.n % 3]\n" : "",
                    takes[0], takes[1], takes[2]),
        0, {});
    std::vector<int> values;
    std::vector<uint32_t> grundy;
    for (int n = 0; n <= kHeap; ++n) {
      int best = kLoss;
      uint32_t reached = 0;
      for (const int take : takes) {
        if (take > n || (n <= 99 && take >= 9)) continue;
        best = std::max(best, -values[n - take]);
        reached |= 1U << grundy[n - take];
      }
      values.push_back(has_ends && n < 30 ? std::array{kWin, kLoss, kDraw}.at(n % 3) : best);
      grundy.push_back(std::countr_one(reached));
    }
    bench.plan.solver(Goal::kValue).Solve(bench.At(21));
    for (int n = kHeap; n > 200; n -= 96) {
      ASSERT_EQ(bench.plan.solver(Goal::kValue).Solve(bench.At(n)).score, values[n]) << seed << n;
      ASSERT_TRUE(has_ends || bench.plan.grundy().Of(bench.At(n)) == grundy[n]) << seed << n;
      ASSERT_EQ(bench.engine(), "period of a subtraction game");
    }
  }
}

TEST(PeriodicValues, AreNotUsedWhereTheMovesDependOnTheHeap) {
  for (const char* test : {"s.n % 7 != 3", "s.n != 19999", "s.n + s.n > 30001"}) {
    ArrayBench bench(fmt::format("class State:\n n: int = 20001\ndef moves(s):\n"
                                 " if s.n: yield move(1, n=s.n - 1)\n"
                                 " if s.n > 1 and {}: yield move(2, n=s.n - 2)\n",
                                 test),
                     0, {});
    Plan plain(bench.game(), bench.budget, {.arrays = PlanOptions::Arrays::kNever});
    for (int n = 20'001; n > 19'990; --n) {
      EXPECT_EQ(bench.plan.solver(Goal::kValue).Solve(bench.At(n)),
                plain.solver(Goal::kValue).Solve(bench.At(n)))
          << test;
    }
  }
}

}  // namespace
}  // namespace zermelo::testing
