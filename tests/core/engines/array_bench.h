// A seeded game, with a plan that is forced to use arrays unless it is told otherwise.

#pragma once

#include <fmt/core.h>
#include <gtest/gtest.h>

#include "core/engines/plan/plan.h"
#include "core/query/game_instance.h"
#include "tests/core/support/minimax.h"

namespace zermelo::testing {

inline constexpr std::string_view kFilled = "array filled in order";
inline constexpr std::string_view kWorkedBack = "retrograde analysis in an array";
inline constexpr PlanOptions kForced = {.arrays = PlanOptions::Arrays::kAlways};

// Every game here has these.
inline constexpr std::string_view kMixing = R"(
seed = param(0)
def mix(*numbers):
    total = seed
    for number in numbers:
        total = (total * 7919 + number * 104729 + 1) % 1000003
        total = total * total % 1000003
    return total
ENDS = [WIN, LOSS, DRAW]
)";

struct ArrayBench {
  explicit ArrayBench(std::string_view rules, int seed = 0, const PlanOptions& options = kForced)
      : budget({.threads = 3}),
        instance(LoadDefinition({"a.game", fmt::format("{}{}", kMixing, rules)}, budget),
                 {{"seed", Datum::Int(seed)}}, budget),
        plan(instance.game(), budget, options) {}

  const Game& game() const { return instance.game(); }
  Position At(int n) { return game().Start({{"n", Datum::Int(n)}}, 0, budget); }
  std::string_view engine() const { return budget.progress().engine(); }

  // Every position's value and best move must be right, and come from this engine.
  void ExpectSolvedBy(std::string_view wanted, Goal goal) {
    const Minimax minimax(game(), start);
    Solver& solver = plan.solver(goal);
    EXPECT_EQ(solver.Solve(start), minimax.ValueOf(start, goal));
    EXPECT_EQ(engine(), wanted);
    ExpectAgreement(minimax, solver, goal, game().traits().scored, 1);
    EXPECT_EQ(engine(), wanted);
  }

  Budget budget;
  GameInstance instance;
  Plan plan;
  Position start = game().Start({}, 0, budget);
};

}  // namespace zermelo::testing
