// Partisan and misère sums, and the catalogue's heaps, against searches of whole positions.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "core/base/random.h"
#include "core/games/embedded.h"
#include "core/query/analyze.h"
#include "core/query/solve.h"
#include "core/query/sweep.h"
#include "core/query/value.h"
#include "tests/core/support/errors.h"
#include "tests/core/support/minimax.h"

namespace zermelo::testing {
namespace {

struct SumShape {
  bool is_partisan;
  bool is_all_small;
  bool repeats;
};

constexpr uint64_t kKindsOfPart = 7;

// For each part, its moves: the parts that each leaves.
std::string RandomMoves(const SumShape& shape, Random& random) {
  std::string table = "[[]";
  for (uint64_t part = 1; part < kKindsOfPart; ++part) {
    table += ", [";
    for (uint64_t n = (shape.is_all_small ? 1 : 0) + random.Below(3); n > 0; --n) {
      table += shape.repeats ? fmt::format("[{}], ", random.Below(kKindsOfPart))
                             : fmt::format("[{}, {}], ", random.Below(part),
                                           random.Below(1 + part / 2) * random.Below(2));
    }
    table += "]";
  }
  return table + "]";
}

std::string RandomSum(const SumShape& shape, uint64_t seed) {
  Random random(seed);
  const std::string left = RandomMoves(shape, random);
  const std::string right = RandomMoves(shape, random);
  std::string start;
  for (int i = 0; i < 3; ++i) start += fmt::format("State(part={}), ", random.Below(kKindsOfPart));
  return fmt::format(R"(
MOVES = [{}, {}]
class State:
    part: range({}) = 0
start = [{}]
def moves(s):
    for i, left in enumerate(MOVES[{}][s.part]):
        yield parts(i, *[State(part=part) for part in left])
)",
                     left, right, kKindsOfPart, start, shape.is_partisan ? "s.turn" : "0");
}

void ExpectPlainAnswers(const GameSource& source, uint64_t seed) {
  Budget budget;
  QueryContext context({source}, budget);
  const Minimax minimax(context.instance().game(), context.Rewind().position());
  ExpectAgreement(minimax, context.instance().solver(Goal::kValue), Goal::kValue, false, seed);
}

TEST(Sums, EveryKindAgreesWithMinimax) {
  for (uint64_t seed = 0; seed < 96; ++seed) {
    const SumShape shape = {seed % 4 != 0, seed % 4 == 1, seed % 3 == 0};
    const std::string rules = RandomSum(shape, seed);
    SCOPED_TRACE(rules);
    ExpectPlainAnswers({"sum", rules}, seed);
    ExpectPlainAnswers({"sum", rules, /*is_misere=*/true}, seed);
  }
}

TEST(Sums, AStuckThatWinsIsMisere) {
  for (uint64_t seed = 0; seed < 20; ++seed) {
    const std::string rules = RandomSum({seed % 2 == 0, false, false}, seed);
    const std::string with_stuck = rules + "def stuck(s):\n    return WIN\n";
    const auto winner = [](const GameSource& source) {
      Budget budget;
      QueryContext context({source}, budget);
      return Solve(context).verdict.winner;
    };
    EXPECT_EQ(winner({"sum", with_stuck}), winner({"sum", rules, true})) << rules;
    EXPECT_EQ(winner({"sum", with_stuck, true}), winner({"sum", rules})) << rules;
  }
}

std::vector<std::string> MovesAndWinners(const GameSource& source, std::vector<Setting> settings,
                                         std::vector<std::string> after) {
  Budget budget;
  QueryContext context({source, std::move(settings), std::move(after)}, budget);
  std::vector<std::string> rows;
  for (const AnalyzedMove& move : Analyze(context).moves) {
    rows.push_back(
        fmt::format("{} {}", move.move, SignOf(move.verdict.value_or(Verdict()).winner)));
  }
  return rows;
}

TEST(Heaps, TheCatalogueAnswersAsItsRulesFilesDo) {
  const std::vector<std::pair<std::string, std::vector<Setting>>> games = {
      {"kayles", {}},
      {"grundys-game", {}},
      {"subtraction", {{"allowed", "[5, 2, 7]"}}},
      {"octal", {{"code", "0.137"}}},
      {"octal", {{"code", "0.6045"}}}};
  for (auto [name, settings] : games) {
    GameSource file = {"file"};
    for (const auto& [known, rules] : EmbeddedRules()) {
      if (known == name) file.rules = rules;
    }
    settings.emplace_back();
    for (const int heap : {0, 1, 2, 9, 40, 301}) {
      settings.back() = {"n", std::to_string(heap)};
      EXPECT_EQ(MovesAndWinners({name}, settings, {}), MovesAndWinners(file, settings, {}))
          << name << " " << heap;
    }
  }
}

TEST(Heaps, ASweepDoesNotFailForWantOfAProof) {
  struct : SweepSink {
    void OnHeading(const SweepHeading& /*heading*/) override {}
    void OnCell(const SweepCell& /*cell*/) override {}
  } sink;
  const auto is_proved = [&](const char* allowed) {
    Budget budget;
    const SweepSummary summary =
        Sweep({{"subtraction"}, {{"allowed", allowed}, {"n", "0..20"}}}, {}, budget, sink);
    return summary.period && summary.period_proved;
  };
  EXPECT_TRUE(is_proved("[1]"));
  EXPECT_FALSE(is_proved("[1, 10**9]"));
  EXPECT_FALSE(is_proved("list(range(1, 33000))"));
}

TEST(Value, IsRefusedWithTheReason) {
  const auto value_of = [](const GameSource& source) {
    return [source] {
      Budget budget;
      QueryContext context({source}, budget);
      FindCombinatorialValue(context);
    };
  };
  constexpr const char* kNone = "has no combinatorial value";
  EXPECT_TRUE(Fails(value_of({"coins-in-a-row"}), Reason::kBadRequest, {kNone, "points"}));
  EXPECT_TRUE(Fails(value_of({"kayles", {}, true}), Reason::kBadRequest, {"last move loses"}));
  EXPECT_TRUE(Fails(value_of({"tic-tac-toe"}), Reason::kBadRequest, {kNone, "position:"}));
  EXPECT_TRUE(Fails(value_of({"cat-and-mouse"}), Reason::kBadRequest, {kNone}));
}

}  // namespace
}  // namespace zermelo::testing
