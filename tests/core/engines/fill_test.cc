// Arrays that are filled in order, and the plan that turns to them, against a plain minimax.

#include <set>
#include <vector>

#include "tests/core/engines/array_bench.h"
#include "tests/core/support/errors.h"

namespace zermelo::testing {
namespace {

constexpr std::string_view kJumps = R"(
N, UP = 400, seed % 2
class State:
    n: int = -50 if UP else N
def result(s):
    if mix(s.n, s.turn * (seed > 0)) % 61 == 0 and 0 < s.n < N:
        return ENDS[s.n % 3]
def moves(s):
    for k in range(3):
        to = s.n + (1 + mix(s.n, k) % 40) * (1 if UP else -1)
        if -50 <= to <= N:
            yield move(k, n=to, again=mix(to, k) % 7 == 0)
def stuck(s):
    return ENDS[s.n % 3]
)";

TEST(FilledArray, WinnersAndDistancesOnALine) {
  for (int seed = 0; seed < 2; ++seed) {
    ArrayBench bench(kJumps, seed);
    bench.ExpectSolvedBy(kFilled, Goal::kValue);
    bench.ExpectSolvedBy(kFilled, Goal::kFastest);
  }
}

TEST(FilledArray, ScoresOfIntervals) {
  for (const char* size : {"3", "10**15"}) {
    ArrayBench(fmt::format(R"(
class State:
    lo: int = 0
    hi: int = 30
def result(s):
    if s.hi - s.lo == 1:
        return score(mix(s.lo) % 5, s.turn)
def moves(s):
    yield move("left", lo=s.lo + 1, points=(mix(s.lo) % 7 - 3) * {0})
    yield move("right", hi=s.hi - 1, points=mix(s.hi) % 3 * {0}, again=mix(s.lo, s.hi) % 5 == 0)
)",
                           size),
               0, {.arrays = PlanOptions::Arrays::kAlways, .least_compact_bytes = 2000})
        .ExpectSolvedBy(kFilled, Goal::kValue);
  }
}

TEST(FilledArray, SetsListsAndBools) {
  ArrayBench(R"(
class State:
    left: set[int] = {3, 4, 6}
    flags: list[bool, 3] = [False] * 3
    heaps: list[int] = [2, 3]
    spent: bool = False
def moves(s):
    for x in s.left:
        yield move(x, left=s.left - {x}, points=mix(x, *s.heaps) % 4)
    for i, flag in enumerate(s.flags):
        if not flag:
            yield move(("f", i), flags=put(s.flags, i, True), points=mix(i, len(s.left)) % 3)
    if min(s.heaps) > 0:
        yield move("both", heaps=[heap - 1 for heap in s.heaps], points=sum(s.flags))
    if s.heaps[1] and not s.spent:
        yield move("spend", heaps=put(s.heaps, 1, 0), spent=True, again=True)
)")
      .ExpectSolvedBy(kFilled, Goal::kValue);
}

TEST(FilledArray, TuplesStayTuples) {
  for (const char* last : {"tuple(heaps)", "heaps"}) {
    ArrayBench bench(fmt::format(R"(
class State:
    heaps: tuple = (3, 4, 5)
    flags = (False, True)
def result(s):
    if tuple(s.heaps) in ((1, 2, 3), (0, 2, 2)) or (s.heaps[0], s.heaps[1]) == (2, 2):
        return ENDS[mix(s.flags[0]) % 3]
def moves(s):
    for i, j in permutations(range(3), 2):
        heaps = list(s.heaps)
        heaps[i] -= 1 + j % 2
        if heaps[i] >= 0:
            yield move((i, j), heaps=tuple(heaps) if sum(heaps) != 7 else {})
    if s.flags[1]:
        yield move("flag", flags=(True, False))
)",
                                 last));
    const Minimax minimax(bench.game(), bench.start);
    Solver& solver = bench.plan.solver(Goal::kFastest);
    EXPECT_EQ(solver.Solve(bench.start), minimax.ValueOf(bench.start, Goal::kFastest));
    EXPECT_EQ(bench.engine() == kFilled, last != std::string_view("heaps"));
    ExpectAgreement(minimax, solver, Goal::kFastest, false, 1);
  }
}

TEST(FilledArray, HasNoPlaceForEndingsFarBeyondTheRest) {
  for (const bool is_scored : {false, true}) {
    ArrayBench bench(fmt::format(R"(
class State:
    n: int = 1
def result(s):
    if s.n >= 300:
        return {}
def moves(s):
    yield move("add", n=s.n + 1 + mix(s.n) % 9)
    yield move("times", n=s.n * 10**6 if s.n > 150 else s.n * 2, again=s.n % 7 == 0)
)",
                                 is_scored ? "s.n % 11 - 5" : "ENDS[mix(s.n) % 3]"));
    const Minimax minimax(bench.game(), bench.start);
    for (const Goal goal : {Goal::kValue, Goal::kFastest}) {
      EXPECT_EQ(bench.plan.solver(goal).Solve(bench.start), minimax.ValueOf(bench.start, goal));
      EXPECT_EQ(bench.engine(), kFilled);
      ExpectAgreement(minimax, bench.plan.solver(goal), goal, is_scored, 1);
    }
    EXPECT_LT(bench.budget.progress().positions(), 2000);
  }
}

TEST(FilledArray, JudgesNoEndingOutsideByACoordinateThatWasCutDown) {
  for (const char* far : {"10**30", "2**62 + 5"}) {
    ArrayBench bench(fmt::format(R"(
class State:
    n: int = 1
def result(s):
    if s.n >= 300:
        return s.n % 1000 if s.n > 2**61 else 0
def moves(s):
    yield move("add", n=s.n + 1 + mix(s.n) % 2)
    yield move("times", n={} if s.n == 200 else s.n * 10**6, again=True)
)",
                                 far),
                     0, {.arrays = PlanOptions::Arrays::kAlways, .sampled_moves = 40});
    const Minimax minimax(bench.game(), bench.start);
    ExpectAgreement(minimax, bench.plan.solver(Goal::kValue), Goal::kValue, true, 1);
  }
}

TEST(FilledArray, ReportsAFailureThatPlayReachesWithTheWayThere) {
  ArrayBench bench(R"(
class State:
    lo: int = 0
    hi: int = 300
def moves(s):
    if s.lo < s.hi:
        yield move("left", lo=s.lo + 1, points=7 // ((s.lo, s.hi) != (100, 110)))
        yield move("right", hi=s.hi - 1, points=1)
)");
  try {
    bench.plan.solver(Goal::kValue).Solve(bench.start);
    FAIL();
  } catch (const Fault& fault) {
    EXPECT_EQ(fault.path.size(), 100 + 190 + 1);
    EXPECT_EQ(bench.engine(), kFilled);
  }
}

TEST(FilledArray, MayTakeTheMovesFromEitherEnd) {
  for (const char* loop :
       {"for k in range(s.m, 0, -1 - s.n % 3):", "for k in range(1, s.m + 1, 2):",
        "for k in range(1, s.m):\n        if mix(k) % 9 == 0: break",
        "for j in range(s.m):\n        k += 1 + (k == 2 < s.m - j)\n        if k > s.m: "
        "continue"}) {
    ArrayBench(fmt::format(R"(
class State:
    n: int = 30
    m: int = 40
def moves(s):
    k = 0
    {}
        if mix(k, s.n) % 5 == 0:
            yield move(k, m=s.m - k)
    for step in range(1, min(s.n, 3) + 1):
        yield move(-step, n=s.n - step)
)",
                           loop),
               0, {.arrays = PlanOptions::Arrays::kAlways, .least_moves_for_backwards = 0})
        .ExpectSolvedBy(kFilled, Goal::kValue);
  }
}

TEST(FilledArray, GivesNoAxisToAFieldThatFollowsFromTheOthers) {
  // With the second seed it follows but for one move, which the sample does not see.
  for (int seed = 0; seed < 2; ++seed) {
    ArrayBench bench(R"(
class State:
    total: int = 5
    used: set[int] = set()
    passes: int = 2
def result(s):
    if s.total > 19000:
        return ENDS[mix(s.total) % 2]
def moves(s):
    for x in range(1, 8):
        if x not in s.used:
            slip = seed and s.used == {1, 2, 4} and x == 3 and s.passes == 1
            yield move(x, used=s.used | {x}, total=s.total + 1000 * x + slip)
    if s.passes:
        yield move("pass", passes=s.passes - 1, total=s.total - 7)
)",
                     seed, {.arrays = PlanOptions::Arrays::kAlways, .sampled_moves = 200});
    const Minimax minimax(bench.game(), bench.start);
    ExpectAgreement(minimax, bench.plan.solver(Goal::kFastest), Goal::kFastest, false, 1);
    if (seed > 0) continue;
    bench.ExpectSolvedBy(kFilled, Goal::kValue);
    EXPECT_LT(bench.budget.progress().positions(), 20'000);
  }
}

TEST(FilledArray, WithCanonicalInEitherOrder) {
  for (const char* order : {"x, y, z", "z, y, x"}) {
    ArrayBench(fmt::format(R"(
class State:
    x: int = 6
    y: int = 4
    z: int = 7
def moves(s):
    for n in range(1, 4):
        for i, j, k in ((n, 0, 0), (0, n, 0), (0, 0, n), (n, n, n)):
            if s.x >= i and s.y >= j and s.z >= k:
                yield move((i, j, k), x=s.x - i, y=s.y - j, z=s.z - k)
def canonical(s):
    {} = sorted([s.x, s.y, s.z])
    return State(x=x, y=y, z=z)
)",
                           order))
        .ExpectSolvedBy(kFilled, Goal::kValue);
  }
}

TEST(FilledArray, IsLaidOutAgainForWhatItsSampleMissed) {
  constexpr std::string_view kRare = R"(
class State:
    n: int = 300
    debt: int = 0
def moves(s):
    for k in range(1, 4):
        if s.n >= k:
            yield move(k, n=s.n - k, points=mix(s.n, k, s.debt) % 3)
    if s.n == 150 and s.debt == 0:
        yield move("borrow", n=149, debt=-2, points=30000)
)";
  ArrayBench(kRare, 0, {.arrays = PlanOptions::Arrays::kAlways, .sampled_moves = 12})
      .ExpectSolvedBy(kFilled, Goal::kValue);
}

TEST(FilledArray, IsCompiledAgainForRulesWithLongInts) {
  ArrayBench(R"(
class State:
    n: int = 90
def moves(s):
    if s.n > 2:
        yield move(1, n=s.n - 1)
        yield move(2, n=s.n - 2 - 3**s.n % 5 // 3)
)")
      .ExpectSolvedBy(kFilled, Goal::kFastest);
}

TEST(FilledArray, IgnoresFailuresThatPlayCannotReach) {
  ArrayBench(R"(
class State:
    n: int = 120
def check(n, depth):
    assert n % 4 != 1
    return depth and check(n, depth - 1)
def moves(s):
    check(s.n, 3)
    for k in (4, 8):
        if s.n >= k:
            yield move(k, n=s.n - k + 0 // (s.n % 4 - 2) * [1, 2, 3][s.n % 4])
)")
      .ExpectSolvedBy(kFilled, Goal::kValue);
}

TEST(FilledArray, GivesWayWhereTheRulesFailOrNeverEnd) {
  const auto with = [](const char* line) {
    return fmt::format(
        "class State:\n n: int = 2000\ndef moves(s):\n {}\n if s.n: yield move(1, n=s.n - 2)",
        line);
  };
  const PlanOptions kBrief = {.arrays = PlanOptions::Arrays::kAlways, .sampled_moves = 12};
  ArrayBench failing(with("assert s.n != 10, 'ten'"), 0, kBrief);
  EXPECT_TRUE(Fails([&] { failing.plan.solver(Goal::kValue).Solve(failing.start); },
                    Reason::kBadRules, {"ten"}));
  ArrayBench endless(with("while s.n % 2: pass"), 0, kBrief);
  EXPECT_EQ(endless.plan.solver(Goal::kValue).Solve(endless.start).score, kLoss);
  // The search must not be stopped again for the same array.
  ArrayBench again(with("while s.n % 2: pass"), 0,
                   {.work_before_sampling = 10, .work_before_array = 20});
  EXPECT_EQ(again.plan.solver(Goal::kValue).Solve(again.start).score, kLoss);
}

TEST(FilledArray, ThreadsFindWhatALoopDoes) {
  constexpr int kSide = 700;
  ArrayBench bench(fmt::format(R"(
class State:
    n: int = {0}
    m: int = {0}
def moves(s):
    for k in range(1, 4):
        if s.n >= k:
            yield move(k, n=s.n - k, m=min({0}, s.m + s.n % 2), points=s.m % 5)
        if s.m >= k:
            yield move(-k, m=s.m - k, points=s.n % 3)
)",
                               kSide));
  std::vector<std::vector<int>> best(kSide + 1, std::vector<int>(kSide + 1));
  for (int n = 0; n <= kSide; ++n) {
    for (int m = n == 0 ? 1 : 0; m <= kSide; ++m) {
      int& value = best[n][m] = INT32_MIN;
      for (int k = 1; k < 4; ++k) {
        if (n >= k) value = std::max(value, m % 5 - best[n - k][std::min(kSide, m + n % 2)]);
        if (m >= k) value = std::max(value, n % 3 - best[n][m - k]);
      }
    }
  }
  for (int n = kSide; n >= 0; --n) {
    ASSERT_EQ(bench.plan.solver(Goal::kValue).Solve(bench.At(n)).score, best[n][kSide]) << n;
  }
  EXPECT_EQ(bench.engine(), kFilled);
}

TEST(FilledArray, GrundyValuesWhetherOrNotThePartsAreDense) {
  constexpr int kHeaps = 150;
  std::vector<uint32_t> kayles;
  for (int n = 0; n < kHeaps; ++n) {
    std::set<uint32_t> reached;
    for (int take = 1; take <= 2; ++take) {
      for (int left = 0; left <= n - take; ++left)
        reached.insert(kayles[left] ^ kayles[n - take - left]);
    }
    kayles.push_back(0);
    while (reached.contains(kayles.back())) ++kayles.back();
  }
  for (const auto& [type, step] : {std::pair{"int", 1}, {"range(999)", 1}, {"int", 9'999'991}}) {
    ArrayBench bench(fmt::format(R"(
class State:
    n: {0} = 0
def moves(s):
    for take in ({1}, 2 * {1}):
        for left in range(0, (s.n - take) // 2 + 1, {1}):
            yield parts((take, left), State(n=left), State(n=s.n - take - left))
)",
                                 type, step),
                     0, step == 1 ? kForced : PlanOptions());
    for (int n = kHeaps - 1; n > 0; --n)
      ASSERT_EQ(bench.plan.grundy().Of(bench.At(n * step)), kayles[n]) << type << n;
    EXPECT_EQ(bench.engine() == kFilled, step == 1);
  }
}

TEST(Plan, TurnsToAnArrayOnlyAfterSomeWork) {
  ArrayBench bench(kJumps, 0, {.work_before_sampling = 500, .work_before_array = 1000});
  bench.plan.solver(Goal::kFastest).Solve(bench.At(-45));
  EXPECT_NE(bench.engine(), kFilled);
  ArrayBench longer(
      "class State:\n n: int = 5000\ndef moves(s):\n if s.n: yield move(1, n=s.n - 1)", 0,
      {.work_before_sampling = 500, .work_before_array = 2000});
  EXPECT_EQ(longer.plan.solver(Goal::kFastest).Solve(longer.start), (Value{kLoss, 5000}));
  EXPECT_EQ(longer.engine(), kFilled);
}

TEST(Plan, FillsOnlyWhatEachOfQuestionsThatAreApartNeeds) {
  ArrayBench bench(
      "class State:\n n: int = 9000\ndef moves(s):\n if s.n: yield move(1, n=s.n - 1)");
  bench.plan.KeepQuestionsApart();
  bench.plan.Expect({{bench.At(0), bench.start}, 9001});
  EXPECT_EQ(bench.plan.solver(Goal::kFastest).Solve(bench.At(7)), (Value{kWin, 7}));
  EXPECT_EQ(bench.engine(), kFilled);
  EXPECT_EQ(bench.budget.progress().positions(), 8);
}

TEST(Plan, SharesALayoutAndItsCodeAmongGames) {
  Budget budget;
  const auto definition = LoadDefinition({"a.game", R"(
size = param(9)
takes = param([1])
class State:
    n: range(size + 1) = size
def moves(s):
    for take in sorted(set(takes)):
        if take <= s.n:
            yield move(take, n=s.n - take)
)"},
                                         budget);
  const auto shared_layouts = std::make_shared<SharedLayouts>();
  for (int seed = 0; seed < 12; ++seed) {
    const Datum takes =
        Datum::Collection(Datum::Kind::kList, {Datum::Int(2 + seed), Datum::Int(1 + seed % 3)});
    const auto game =
        definition->Bind({{"size", Datum::Int(200 + seed % 5 * 31)}, {"takes", takes}}, budget);
    Plan plan(*game, budget, seed == 0 ? kForced : PlanOptions());
    plan.Share(shared_layouts);
    const Position start = game->Start({}, 0, budget);
    plan.solver(Goal::kValue).Solve(start);
    ExpectAgreement(Minimax(*game, start), plan.solver(Goal::kValue), Goal::kValue, false, seed);
    EXPECT_EQ(budget.progress().engine(), kFilled) << seed;
  }
}

}  // namespace
}  // namespace zermelo::testing
