#include "core/search/engines.h"

#include <gtest/gtest.h>

#include "core/base/error.h"
#include "core/query/workbench.h"
#include "core/search/retrograde.h"
#include "tests/core/support/graph_game.h"
#include "tests/core/support/minimax.h"

namespace zermelo::testing {
namespace {

constexpr uint64_t kSeeds = 300;

template <typename Check>
void ForRandomGames(const Shape& shape, Check check) {
  for (uint64_t seed = 0; seed < kSeeds && !::testing::Test::HasFailure(); ++seed) {
    Budget budget;
    Workbench bench(DefineGraphGame(RandomGraph(shape, seed)), {}, budget);
    check(bench, Minimax(bench.game(), bench.game().Start({}, 0, budget)), seed);
  }
}

void ExpectEnginesAgree(const Shape& shape) {
  ForRandomGames(shape, [&](Workbench& bench, const Minimax& minimax, uint64_t seed) {
    for (const Goal goal : {Goal::kValue, Goal::kFastest}) {
      ExpectAgreement(minimax, bench.solver(goal), goal, shape.scored, seed);
    }
  });
}

TEST(Engines, WinLossGames) { ExpectEnginesAgree({.nodes = 30}); }
TEST(Engines, ScoredGames) { ExpectEnginesAgree({.scored = true, .nodes = 30}); }
TEST(Engines, GamesThatRepeat) { ExpectEnginesAgree({.cyclic = true, .nodes = 20}); }
TEST(Engines, Sums) { ExpectEnginesAgree({.splits = true, .nodes = 7}); }

TEST(Engines, RetrogradeAnalysisBuildsOnWhatItHasSolved) {
  ForRandomGames({.cyclic = true}, [](Workbench& bench, const Minimax& minimax, uint64_t seed) {
    Expander expander(bench.game(), Expander::Turn::kDropIfIrrelevant, bench.budget());
    ExpectAgreement(minimax, *NewRetrogradeSolver(expander), Goal::kFastest, false, seed);
  });
}

TEST(Engines, AWinnerWhoFollowsBestMovesReachesTheEnd) {
  ForRandomGames({.cyclic = true}, [](Workbench& bench, const Minimax& minimax, uint64_t seed) {
    for (const auto& [start, unused] : minimax.nodes()) {
      if (minimax.ValueOf(start, Goal::kValue).score == kDraw) continue;
      Position position = start;
      for (size_t ply = 0; !minimax.nodes().at(position).outcome; ++ply) {
        ASSERT_LT(ply, 2 * minimax.nodes().size()) << "seed " << seed;
        const size_t best = bench.solver(Goal::kValue).BestMove(position);
        position = minimax.nodes().at(position).edges[best].target;
      }
    }
  });
}

TEST(Engines, KeepOnlyWhatIsTrueWhenMemoryRunsOut) {
  for (const Shape& shape : {Shape{.scored = true, .nodes = 200},
                             {.cyclic = true, .nodes = 200},
                             Shape{.splits = true, .nodes = 7}}) {
    for (uint64_t seed = 0; seed < 40; ++seed) {
      MemoryPool shared(size_t{1} << 30);
      Budget budget({.shared_memory = &shared});
      Workbench bench(DefineGraphGame(RandomGraph(shape, seed)), {}, budget);
      const Position start = bench.game().Start({}, 0, budget);
      Solver& solver = bench.solver(Goal::kValue);
      const size_t hoard = shared.room() - seed * 150;
      ASSERT_TRUE(shared.TryTake(hoard));
      try {
        solver.Solve(start);
      } catch (const Error& error) {
        ASSERT_EQ(error.reason(), Reason::kOutOfMemory);
      }
      shared.Give(hoard);
      ExpectAgreement(Minimax(bench.game(), start), solver, Goal::kValue, shape.scored, seed);
    }
  }
}

Value SolveByGeneralSearch(const char* game, const NamedData& parameters, Goal goal,
                           Budget& budget) {
  const Workbench bench(LoadDefinition({game}, budget), parameters, budget);
  return NewGeneralSolver(bench.game(), goal, budget)->Solve(bench.game().Start({}, 0, budget));
}

TEST(Engines, SolveAGameAMillionPliesDeep) {
  Budget budget;
  const NamedData parameters = {{"pool", Datum::Int(2)}, {"target", Datum::Int(1'500'001)}};
  EXPECT_EQ(SolveByGeneralSearch("hundred", parameters, Goal::kFastest, budget),
            (Value{kWin, 1'000'001}));
}

TEST(Engines, SolveAGameBothDeepAndWideInLittleMemory) {
  Budget budget({.memory_bytes = 40 << 20});
  const NamedData parameters = {{"pool", Datum::Int(99)}, {"target", Datum::Int(20'000)}};
  EXPECT_EQ(SolveByGeneralSearch("hundred", parameters, Goal::kValue, budget).score, kLoss);
}

// If this changes, so has the search: look at the benchmark before pinning a new count.
TEST(Engines, PruneBinaryPrimes) {
  Budget budget;
  SolveByGeneralSearch("binary-primes", {{"zeros", Datum::Int(170)}}, Goal::kValue, budget);
  EXPECT_EQ(budget.progress().positions(), 11'688);
}

}  // namespace
}  // namespace zermelo::testing
