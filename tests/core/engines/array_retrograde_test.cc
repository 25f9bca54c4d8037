// Retrograde analysis with no edges, against a plain minimax.

#include "tests/core/engines/array_bench.h"
#include "tests/core/support/errors.h"

namespace zermelo::testing {
namespace {

TEST(ArrayRetrograde, GamesThatRepeat) {
  for (int seed = 0; seed < 3; ++seed) {
    ArrayBench bench(R"(
LONG = 600 if seed == 2 else 9
class State:
    a: range(LONG) = 0
    b: range(4) = 0
    c: bool = False
def result(s):
    if s.a > 2 and mix(s.a, s.b, s.turn) % 13 == 0:
        return ENDS[mix(s.a) % 3]
def moves(s):
    yield move("a", a=(s.a + 1 + mix(s.a, s.b) % 2) % LONG)
    if mix(s.a, s.c) % 2:
        yield move("b", b=mix(s.b, s.turn) % 4, again=s.c and seed > 0)
    if mix(s.b, s.a, 1) % 3 == 0:
        yield move("both", a=max(0, s.a - 2), c=not s.c)
    if s.a == 1 and s.c:
        yield move("pass")
)",
                     seed);
    bench.ExpectSolvedBy(kWorkedBack, Goal::kFastest);
  }
}

TEST(ArrayRetrograde, LongDistancesAndFurtherStarts) {
  ArrayBench bench(R"(
class State:
    n: range(700) = 600
def result(s):
    if s.n == 0:
        return FIRST
def moves(s):
    yield move("wait")
    if s.turn == 0:
        yield move("on", n=s.n - 1)
    if s.n == 600 and s.turn == 0:
        yield move("back", n=601)
)");
  bench.ExpectSolvedBy(kWorkedBack, Goal::kFastest);
  EXPECT_EQ(bench.plan.solver(Goal::kFastest).Solve(bench.At(650)), (Value{kWin, 1299}));
}

TEST(ArrayRetrograde, DropsABoxThatALaterStartIsFarFrom) {
  ArrayBench bench(R"(
class State:
    n: int = 2000
def result(s):
    if s.n % 10**12 == 0:
        return FIRST
def moves(s):
    yield move("wait")
    if s.turn == 0:
        yield move("on", n=s.n - 1)
)",
                   0, {.work_before_sampling = 10, .work_before_array = 20'000});
  for (const int64_t n : {int64_t{2000}, int64_t{1'000'000'009'000}}) {
    const Position start = bench.game().Start({{"n", Datum::Int(n)}}, 0, bench.budget);
    EXPECT_EQ(bench.plan.solver(Goal::kFastest).Solve(start), (Value{kWin, 2 * (n % 10'000) - 1}));
  }
}

TEST(ArrayRetrograde, LeavesAFailureToBeReportedWithItsPath) {
  ArrayBench bench(R"(
class State:
    n: range(900) = 0
def moves(s):
    assert s.n != 800, "far"
    yield move("wait")
    yield move("on", n=s.n + 1)
)");
  EXPECT_TRUE(Fails([&] { bench.plan.solver(Goal::kValue).Solve(bench.start); }, Reason::kBadRules,
                    {"far"}));
}

}  // namespace
}  // namespace zermelo::testing
