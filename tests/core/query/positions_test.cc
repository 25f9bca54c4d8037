// Lists of positions against a plain minimax, and the totals of sweeps against their rows.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <map>
#include <string>
#include <vector>

#include "core/query/positions.h"
#include "tests/core/support/errors.h"
#include "tests/core/support/minimax.h"

namespace zermelo::testing {
namespace {

using ::testing::ElementsAre;

// It has cycles, draws, and moves after which the same player goes again.
GameSource Tangle(int seed, std::string_view more = "") {
  return {"tangle.game", fmt::format(R"(
class State:
    a: int = 3
    b: int = 5
def result(s):
    if (s.a * s.b + {0}) % 11 == 0:
        return [WIN, LOSS, DRAW][(s.a + s.b) % 3]
def moves(s):
    yield move("a", a=(s.a * 2 + {0}) % 9, again=(s.a + s.b) % 7 == 0)
    yield move("b", b=(s.b * 2 + {0}) % 9, again=(s.a + s.b) % 7 == 0)
    if s.a + s.b > 4:
        yield move("half", a=s.a // 2, b=s.b // 2)
{1})",
                                     seed, more)};
}

struct ListedPositions : PositionSink {
  ListedPositions(const Setup& setup, const SweepOptions& options) {
    Budget budget({.threads = 2});
    summary = ListPositions(setup, options, budget, *this);
    EXPECT_EQ(budget.memory_used(), 0);
  }

  void OnHeading(const PositionsHeading& /*heading*/) override {}
  void OnPosition(const PositionRow& row) override { rows.push_back(row); }

  std::vector<PositionRow> rows;
  PositionsSummary summary;
};

TEST(Positions, AreThoseOfMinimaxWithTheirValues) {
  for (int seed = 1; seed < 7; ++seed) {
    Budget budget;
    GameInstance instance(LoadDefinition(Tangle(seed), budget), {}, budget);
    const Game& game = instance.game();
    const Minimax minimax(game, game.Start({}, 0, budget));
    std::map<std::string, std::string> wanted;
    for (const auto& [position, node] : minimax.nodes()) {
      const Value value = minimax.ValueOf(position, Goal::kFastest);
      const std::vector<Datum> fields = game.Fields(position);
      wanted[fields[0].ToString() + fields[1].ToString() + std::to_string(TurnOf(position))] =
          fmt::format("({}, {})", (TurnOf(position) == 0 ? value.score : -value.score).ToString(),
                      value.distance.value_or(-1));
    }
    std::map<std::string, std::string> found;
    const ListedPositions listed({Tangle(seed)}, {.print = "(score, distance)"});
    for (const PositionRow& row : listed.rows)
      found[row.fields[0] + row.fields[1] + std::to_string(row.turn)] = *row.value;
    EXPECT_EQ(found, wanted) << seed;
    EXPECT_EQ(listed.summary.count, wanted.size());
  }
}

TEST(Positions, TheLineOfAWitnessLeadsToIt) {
  for (const char* more :
       {"", "def canonical(s):\n    return State(a=min(s.a, s.b), b=max(s.a, s.b))"}) {
    const PositionsSummary summary =
        ListedPositions({Tangle(2, more), {}, {"a"}},
                        {.where = "turn == 0", .min = "a + b - distance"})
            .summary;
    ASSERT_GT(summary.witness_line.size(), 1);
    EXPECT_EQ(summary.witness_line[0], "a");
    EXPECT_THAT(summary.subject.after, ElementsAre("a"));
    const ListedPositions there({Tangle(2, more), {}, summary.witness_line},
                                {.print = "a + b - distance", .limit = 1});
    EXPECT_EQ(there.rows.at(0).value, summary.min);
    EXPECT_EQ(there.rows.at(0).fields, summary.witness->fields);
  }
}

TEST(Positions, ASettingMovesTheStartAndFixesNoField) {
  const ListedPositions listed({Tangle(1), {{"a", "4"}}}, {.print = "a", .limit = 2});
  EXPECT_EQ(listed.rows.at(0).value, "4");
  EXPECT_THAT(listed.rows.at(1).value, ::testing::AnyOf("0", "2", "4"));
  EXPECT_TRUE(listed.summary.truncated);
  const SweepOptions only_start = {.where = "str((a, b, turn)) == '(3, 5, 0)'", .limit = 1};
  EXPECT_FALSE(ListedPositions({Tangle(1)}, only_start).summary.truncated);
}

// A loop over text keeps an expression from the columns.
TEST(Positions, TotalsInColumnsAreThoseOfTheInterpreter) {
  for (const std::string value :
       {"a * distance - b", "score + turn", "distance > 2", "2**(a * 9) - b"}) {
    const std::string where = "winner != FIRST or a % 3 == 0";
    const auto plain = [](const std::string& text) {
      return "[" + text + " for _ in str(turn)][0]";
    };
    const auto summary = [](const SweepOptions& options) {
      return ListedPositions({Tangle(3)}, options).summary;
    };
    const PositionsSummary most = summary({.where = where, .max = value});
    const PositionsSummary plain_most = summary({.where = plain(where), .max = plain(value)});
    EXPECT_EQ(most.max, plain_most.max);
    EXPECT_EQ(most.count, plain_most.count);
    EXPECT_EQ(most.witness_line, plain_most.witness_line);
    const ListedPositions first(
        {Tangle(3)},
        {.where = fmt::format("({}) and ({}) == {}", where, value, *most.max), .limit = 1});
    EXPECT_EQ(first.rows.at(0).fields, most.witness->fields);
    const PositionsSummary by = summary({.where = where, .sum = "a - score", .by = value});
    const PositionsSummary plain_by =
        summary({.where = plain(where), .sum = "a - score", .by = plain(value)});
    ASSERT_EQ(by.by.size(), plain_by.by.size());
    for (size_t i = 0; i < by.by.size(); ++i) {
      EXPECT_EQ(std::tie(by.by[i].value, by.by[i].count, by.by[i].sum),
                std::tie(plain_by.by[i].value, plain_by.by[i].count, plain_by.by[i].sum));
    }
  }
}

TEST(Positions, RefuseWhatMakesNoSense) {
  const auto fails = [](const SweepOptions& options, Reason reason, const char* words) {
    return Fails([&] { ListedPositions({Tangle(1)}, options); }, reason, {words});
  };
  EXPECT_TRUE(fails({.print = "seconds"}, Reason::kBadSetting, "solved together"));
  EXPECT_TRUE(fails({.max = "winner"}, Reason::kBadSetting, "--max compares numbers"));
  EXPECT_TRUE(fails({.max = "a", .by = "b"}, Reason::kBadRequest, "--max and --by"));
  EXPECT_TRUE(fails({.sum = "a", .limit = 3}, Reason::kBadRequest, "no rows for --limit"));
  EXPECT_TRUE(fails({.by = "'x' * 201"}, Reason::kBadSetting, "more than 200 bytes"));
  EXPECT_TRUE(fails({.limit = 0}, Reason::kBadRequest, "at least 1"));
  EXPECT_TRUE(fails({.sum = "1 // (a - 7)"}, Reason::kBadSetting, "at the position: a=7"));
}

TEST(Histogram, SortsAsPythonDoes) {
  const auto real = [](const char* text) {
    return Datum{.kind = Datum::Kind::kFloat, .text = text};
  };
  const auto pair = [](int number, const char* text) {
    return Datum::Collection(Datum::Kind::kTuple, {Datum::Int(number), Datum::Text(text)});
  };
  for (const std::vector<Datum>& ascending :
       {std::vector{Datum::Int(-100), Datum::Int(-20), Datum::Int(-19), Datum::Int(0),
                    Datum::Int(9), Datum::Int(10),
                    Datum::Int(*Integer::Parse(std::string(30, '1')))},
        std::vector{real("-12.5"), real("-2.5"), real("0.0"), real("7.5"), real("1e+30")},
        std::vector{pair(2, ""), pair(2, "a"), pair(2, "ab"), pair(2, "b"), pair(10, "a")}}) {
    Histogram histogram;
    for (size_t i = ascending.size(); i-- > 0;) histogram.Add(ascending[i], 0);
    ASSERT_EQ(histogram.groups.size(), ascending.size());
    for (size_t i = 0; const auto& [order, group] : histogram.groups)
      EXPECT_EQ(group.value, ascending[i++].ToString());
  }
}

struct SweptCells : SweepSink {
  explicit SweptCells(const SweepOptions& options, const std::string& last = "179") {
    const GameSource heaps = {"heaps.game", R"(
class State:
    x: int = 1
    y: int = 1
def moves(s):
    for k in (1, 3, 4):
        if k <= s.x: yield move(k, x=s.x - k)
        if k * k <= s.y: yield move(-k, y=s.y - k * k)
)"};
    Budget budget({.threads = 2});
    summary =
        Sweep({heaps, {{"x", "0.." + last}, {"y", "x // 2.." + last}}}, options, budget, *this);
  }

  void OnHeading(const SweepHeading& /*heading*/) override {}
  void OnCell(const SweepCell& cell) override { rows.push_back(cell); }
  void OnTally(const SweepTally& tally) override {
    if (!first_tally) first_tally = tally;
  }

  std::vector<SweepCell> rows;
  std::optional<SweepTally> first_tally;
  SweepSummary summary;
};

TEST(SweepTotals, AreThoseOfTheRowsInBulkOrNotAndWhenResumed) {
  const std::string where = "winner == FIRST";
  const std::string value = "(distance * 7 + x) % 23 - y % 5";
  std::map<int, std::pair<uint64_t, int64_t>> groups;
  std::map<int, std::vector<Integer>> first_at;
  for (const SweepCell& row : SweptCells({.where = where, .print = value}).rows) {
    const int number = std::stoi(*row.value);
    ++groups[number].first;
    groups[number].second += row.at[1].small();
    first_at.emplace(number, row.at);
  }
  const auto found = [](SweepOptions options, int way) {
    options.is_plain = way == 1;
    if (way == 2) options.done = *SweptCells(options).first_tally;
    return SweptCells(options).summary;
  };
  for (int way = 0; way < 3; ++way) {
    const SweepSummary most = found({.where = where, .max = value}, way);
    EXPECT_EQ(most.max, std::to_string(groups.rbegin()->first));
    EXPECT_EQ(most.tally.best->at, first_at.rbegin()->second);
    const SweepSummary least = found({.where = where, .min = value}, way);
    EXPECT_EQ(least.min, std::to_string(groups.begin()->first));
    EXPECT_EQ(least.tally.best->at, first_at.begin()->second);
    for (const char* sum : {"", "y"}) {
      const SweepSummary by = found({.where = where, .sum = sum, .by = value}, way);
      ASSERT_EQ(by.by.size(), groups.size());
      for (size_t i = 0; const auto& [number, totals] : groups) {
        EXPECT_EQ(by.by[i].value, std::to_string(number));
        EXPECT_EQ(by.by[i].count, totals.first);
        EXPECT_EQ(by.by[i++].sum.value_or(""), *sum == '\0' ? "" : std::to_string(totals.second));
      }
    }
  }
}

TEST(SweepTotals, ALimitSaysWhetherCellsFollow) {
  constexpr uint64_t kCells = 4 + 4 + 3 + 3;
  for (uint64_t limit = 1; limit <= kCells + 1; ++limit) {
    const SweptCells swept({.limit = limit}, "3");
    EXPECT_EQ(swept.rows.size(), std::min(limit, kCells));
    EXPECT_EQ(swept.summary.tally.count, swept.rows.size());
    EXPECT_EQ(swept.summary.tally.truncated.value_or(false), limit < kCells) << limit;
    const SweptCells resumed({.limit = limit, .done = swept.summary.tally}, "3");
    EXPECT_TRUE(resumed.rows.empty());
    EXPECT_EQ(resumed.summary.tally.truncated, swept.summary.tally.truncated);
  }
  EXPECT_EQ(SweptCells({.where = "y % 7 == 3", .limit = 5}, "10**15").rows.back().at[1], 31);
}

}  // namespace
}  // namespace zermelo::testing
