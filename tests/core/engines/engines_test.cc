#include "core/engines/plan/plan.h"

#include <gtest/gtest.h>

#include "core/base/error.h"
#include "core/engines/retrograde/retrograde.h"
#include "core/query/game_instance.h"
#include "tests/core/support/graph_game.h"
#include "tests/core/support/minimax.h"

namespace zermelo::testing {
namespace {

constexpr uint64_t kSeeds = 300;

template <typename Check>
void ForRandomGames(const Shape& shape, Check check) {
  for (uint64_t seed = 0; seed < kSeeds && !::testing::Test::HasFailure(); ++seed) {
    Budget budget;
    GameInstance instance(DefineGraphGame(RandomGraph(shape, seed)), {}, budget);
    check(instance, Minimax(instance.game(), instance.game().Start({}, 0, budget)), seed);
  }
}

void ExpectEnginesAgree(const Shape& shape) {
  ForRandomGames(shape, [&](GameInstance& instance, const Minimax& minimax, uint64_t seed) {
    for (const Goal goal : {Goal::kValue, Goal::kFastest}) {
      ExpectAgreement(minimax, instance.solver(goal), goal, shape.scored, seed);
    }
  });
}

TEST(Engines, WinLossGames) { ExpectEnginesAgree({.nodes = 30}); }
TEST(Engines, ScoredGames) { ExpectEnginesAgree({.scored = true, .nodes = 30}); }
TEST(Engines, GamesThatRepeat) { ExpectEnginesAgree({.cyclic = true, .nodes = 20}); }
TEST(Engines, Sums) { ExpectEnginesAgree({.splits = true, .nodes = 7}); }

TEST(Engines, RetrogradeAnalysisBuildsOnWhatItHasSolved) {
  ForRandomGames(
      {.cyclic = true}, [](GameInstance& instance, const Minimax& minimax, uint64_t seed) {
        Expander expander(instance.game(), Expander::Turn::kDropIfIrrelevant, instance.budget());
        ExpectAgreement(minimax, *NewRetrogradeSolver(expander), Goal::kFastest, false, seed);
      });
}

TEST(Engines, AWinnerWhoFollowsBestMovesReachesTheEnd) {
  ForRandomGames({.cyclic = true},
                 [](GameInstance& instance, const Minimax& minimax, uint64_t seed) {
                   for (const auto& [start, unused] : minimax.nodes()) {
                     if (minimax.ValueOf(start, Goal::kValue).score == kDraw) continue;
                     Position position = start;
                     for (size_t ply = 0; !minimax.nodes().at(position).outcome; ++ply) {
                       ASSERT_LT(ply, 2 * minimax.nodes().size()) << "seed " << seed;
                       const size_t best = instance.solver(Goal::kValue).BestMove(position);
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
      GameInstance instance(DefineGraphGame(RandomGraph(shape, seed)), {}, budget);
      const Position start = instance.game().Start({}, 0, budget);
      Solver& solver = instance.solver(Goal::kValue);
      const size_t hoard = shared.room() - seed * 150;
      ASSERT_EQ(shared.TakeOrBlame(hoard), nullptr);
      try {
        solver.Solve(start);
      } catch (const Error& error) {
        ASSERT_EQ(error.reason(), Reason::kOutOfMemory);
      }
      shared.Give(hoard);
      ExpectAgreement(Minimax(instance.game(), start), solver, Goal::kValue, shape.scored, seed);
    }
  }
}

Value SolveByGeneralSearch(const char* game, const NamedData& parameters, Goal goal,
                           Budget& budget) {
  const GameInstance instance(LoadDefinition({game}, budget), parameters, budget);
  return Plan(instance.game(), budget, {.uses_own_solver = false})
      .solver(goal)
      .Solve(instance.game().Start({}, 0, budget));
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
  EXPECT_EQ(budget.progress().positions(), 11'722);
}

}  // namespace
}  // namespace zermelo::testing
