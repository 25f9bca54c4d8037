#include <gtest/gtest.h>

#include <set>

#include "core/engines/plan/plan.h"
#include "core/query/query_context.h"
#include "tests/core/support/errors.h"
#include "tests/core/support/minimax.h"

namespace zermelo::testing {
namespace {

// What every game owes the engines: its traits are true, and its moves can be stopped and resumed.
void ExpectConformance(GameInstance& instance, const Minimax& minimax) {
  Referee& referee = instance.referee();
  for (const auto& [position, node] : minimax.nodes()) {
    const size_t words = instance.traits().position_words;
    ASSERT_TRUE(words == 0 || words == position.size());
    ASSERT_EQ(instance.game().Fields(position).size(), instance.outline().fields.size());
    Position swapped = position;
    swapped[0] ^= 1;
    if (!instance.traits().turn_matters) ASSERT_EQ(referee.Ending(swapped), node.outcome);
    if (node.outcome) continue;
    std::set<std::string> labels;
    for (size_t first = 0; first <= node.edges.size(); ++first) {
      referee.MovesFrom(position, first, [&](const MoveView& move) {
        EXPECT_EQ(CopyOf(move.target), node.edges.at(first).target);
        labels.insert(move.label());
        return false;
      });
    }
    ASSERT_EQ(labels.size(), node.edges.size());
  }
}

void ExpectSolved(const char* game, const std::vector<Setting>& settings) {
  SCOPED_TRACE(game + (" " + settings.back().value));
  Budget budget;
  QueryContext context({{game}, settings}, budget);
  GameInstance& instance = context.instance();
  const PositionView start = context.Rewind().position();
  const Minimax minimax(instance.game(), start);
  ExpectConformance(instance, minimax);
  EXPECT_LE(instance.game().LeastSizeFrom(start).positions, minimax.nodes().size());
  for (const Goal goal : {Goal::kValue, Goal::kFastest}) {
    ExpectAgreement(minimax, instance.solver(goal), goal, instance.traits().scored, 1);
    ExpectAgreement(minimax, Plan(instance.game(), budget, {.uses_own_solver = false}).solver(goal),
                    goal, instance.traits().scored, 2);
  }
}

TEST(BuiltinGames, PrimesAgreeWithMinimax) {
  for (int zeros = 0; zeros <= 9; ++zeros) {
    ExpectSolved("binary-primes", {{"zeros", std::to_string(zeros)}});
    ExpectSolved("truncatable-primes", {{"zeros", std::to_string(zeros)}});
  }
  ExpectSolved("binary-primes", {{"zeros", "4"}, {"cards", "60"}, {"value", "13"}});
}

TEST(BuiltinGames, TheHundredGamesAgreeWithMinimax) {
  for (const char* pool : {"1", "2", "5", "7"}) {
    for (int target = -1; target <= 30; ++target) {
      ExpectSolved("hundred", {{"pool", pool}, {"target", std::to_string(target)}});
      ExpectSolved("can-i-win", {{"pool", pool}, {"target", std::to_string(target)}});
    }
  }
  for (const char* target : {"24", "40", "57", "65"}) {
    ExpectSolved("can-i-win", {{"pool", "11"}, {"target", target}});
  }
  ExpectSolved(
      "can-i-win",
      {{"pool", "130"}, {"left", "{1, 2, 63, 64, 65, 127, 128, 130}"}, {"target", "8300"}});
}

TEST(BuiltinGames, RefuseBadSettingsByName) {
  const auto context = [](const char* game, const std::vector<Setting>& settings) {
    return [=] {
      Budget budget;
      const QueryContext unused({{game}, settings}, budget);
    };
  };
  constexpr Reason kBad = Reason::kBadSetting;
  EXPECT_TRUE(Fails(context("hundrde", {}), Reason::kUnknownGame, {"did you mean hundred?"}));
  EXPECT_TRUE(Fails(context("zzz", {}), Reason::kUnknownGame, {"can-i-win", "hundred"}));
  EXPECT_TRUE(Fails(context("hundred", {{"traget", "1"}}), kBad, {"did you mean target?"}));
  EXPECT_TRUE(Fails(context("hundred", {{"pool", "10001"}}), kBad, {"pool", "at most 10000"}));
  EXPECT_TRUE(Fails(context("hundred", {{"pool", "2"}, {"pool", "3"}}), kBad, {"twice"}));
  EXPECT_TRUE(Fails(context("hundred", {{"turn", "2"}}), kBad, {"turn"}));
  EXPECT_TRUE(Fails(context("can-i-win", {{"left", "{16}"}}), kBad, {"left", "16"}));
  EXPECT_TRUE(Fails(context("binary-primes", {{"mine", "3"}}), kBad, {"mine", "at most 2"}));
}

}  // namespace
}  // namespace zermelo::testing
