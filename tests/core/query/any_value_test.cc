// Values of any class in settings and sweeps, labels with spaces, and endings that score for both.

#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "core/query/look.h"
#include "core/query/sweep.h"
#include "tests/core/support/errors.h"

namespace zermelo::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

const GameSource kAnyValues = {"any.game", R"(
from collections import Counter
from dataclasses import dataclass
from enum import Enum
class Colour(Enum):
    LIGHT = 1
    DARK = 2
@dataclass(frozen=True)
class Piece:
    colour: Colour
    shape: str = "cube"
limit = param(None)
class State:
    heaps: tuple = (1, 2)
    walls: frozenset = frozenset({(0, 1)})
    bag: Counter = Counter("ab")
    top: Piece | None = None
def moves(s):
    return []
)"};

struct CellValues : SweepSink {
  void OnHeading(const SweepHeading& /*heading*/) override {}
  void OnCell(const SweepCell& cell) override { values.push_back(cell.value.value_or("?")); }

  std::vector<std::string> values;
};

// The last cell, the sum, or why there is neither.
std::string SweptTo(const std::vector<Setting>& settings, const SweepOptions& options) {
  Budget budget({.memory_bytes = size_t{1} << 28});
  CellValues sink;
  try {
    const SweepSummary summary = Sweep({kAnyValues, settings}, options, budget, sink);
    return summary.sum ? *summary.sum : sink.values.at(sink.values.size() - 1);
  } catch (const Error& error) {
    return error.what();
  }
}

std::string ComesTo(const std::string& name, const std::string& value) {
  return SweptTo({{name, value}}, {.print = name});
}

TEST(AnyValue, ACollectionTakesTheClassOfTheDefault) {
  EXPECT_EQ(ComesTo("heaps", "[3, 4]"), "(3, 4)");
  EXPECT_EQ(ComesTo("heaps", "{3, 1, 3}"), "(3, 1, 3)");
  EXPECT_EQ(ComesTo("walls", "{}"), "frozenset()");
  EXPECT_EQ(ComesTo("walls", "[[2, 3], [1, 2]]"), "frozenset({(1, 2), (2, 3)})");
  EXPECT_EQ(ComesTo("bag", "{'z': 1, 'y': 0, 'x': 2}"), "Counter({'x': 2, 'z': 1})");
  EXPECT_EQ(ComesTo("limit", "[0.5, None]"), "[0.5, None]");
}

TEST(AnyValue, AnObjectIsShownAsItIsTyped) {
  const std::string piece = "Piece(colour=Colour.DARK, shape='ball')";
  EXPECT_EQ(ComesTo("top", piece), piece);
  EXPECT_EQ(ComesTo("top", "Piece(Colour.DARK, 'ball')"), piece);
  EXPECT_EQ(SweptTo({{"top", piece}}, {.print = "top.colour is Colour.DARK"}), "True");
  EXPECT_EQ(SweptTo({{"limit", "Colour.DARK"}, {"top", "Piece(limit, 'ball')"}}, {.print = "top"}),
            piece);
  Budget budget;
  QueryContext context({kAnyValues, {{"top", piece}}}, budget);
  EXPECT_THAT(context.subject().position, HasSubstr("top=" + piece));
}

TEST(AnyValue, SlipsAreNamed) {
  EXPECT_THAT(ComesTo("top", "ball"), HasSubstr("\"top='ball'\""));
  EXPECT_THAT(ComesTo("top", "Peice(1)"), HasSubstr("no class 'Peice'"));
  EXPECT_THAT(ComesTo("top", "2.5"), HasSubstr("the field 'top' cannot hold the float 2.5"));
}

TEST(AnyValue, IsSweptAndSummed) {
  EXPECT_EQ(SweptTo({{"limit", "1..4"}}, {.sum = "limit"}), "10");
  EXPECT_EQ(SweptTo({{"k", "1..3"}, {"pair", "(k, 1)"}, {"heaps", "pair"}}, {.sum = "heaps[0]"}),
            "6");
  EXPECT_EQ(SweptTo({{"limit", "True"}}, {.sum = "limit"}), "1");
  EXPECT_THAT(SweptTo({}, {.sum = "top"}), HasSubstr("top is None"));
  EXPECT_THAT(SweptTo({{"k", "1..3"}}, {.sum = "k / 2"}), HasSubstr("//"));
}

std::vector<std::string> PlayedFor(const std::vector<std::string>& after) {
  const GameSource game = {"words.game", R"(
class State:
    n: int = 9
def moves(s):
    if s.n > 0:
        for label in ["take", "take 2", "2", "3"]:
            yield move(label, n=s.n - 1)
)"};
  Budget budget;
  return QueryContext({game, {}, after}, budget).subject().after;
}

TEST(After, SplitsAtSpacesOnlyWhatIsNoMove) {
  EXPECT_THAT(PlayedFor({"take 2", " take 2\t"}), ElementsAre("take 2", "take 2"));
  EXPECT_THAT(PlayedFor({"take", "2"}), ElementsAre("take", "2"));
  EXPECT_THAT(PlayedFor({"3  take 2\t2 take 3"}), ElementsAre("3", "take 2", "2", "take", "3"));
  EXPECT_TRUE(Fails([] { PlayedFor({"3 take 22"}); }, Reason::kBadMove, {"'22'", "after 3,take"}));
}

TEST(FinalPoints, GoToBothTotals) {
  const GameSource game = {"both.game", R"(
class State:
    n: int = 1
def moves(s):
    if s.n > 0:
        yield move("end", n=0)
def stuck(s):
    return score(5, 3)
)"};
  Budget budget;
  QueryContext context({game, {}, {"end"}}, budget);
  const View view = Look(context);
  EXPECT_EQ(view.first_total, Integer(5));
  EXPECT_EQ(view.second_total, Integer(3));
}

}  // namespace
}  // namespace zermelo::testing
