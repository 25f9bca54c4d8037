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
using ::testing::Not;
using ::testing::StartsWith;

const GameSource kAnyValues = {"any.game", R"(
from collections import Counter, namedtuple
from dataclasses import dataclass
from enum import Enum
class Colour(Enum):
    LIGHT = 1
    DARK = 2
@dataclass(frozen=True)
class Piece:
    colour: Colour
    shape: str = "cube"
Point = namedtuple("Point", "x y")
limit = param(None)
side = param(Colour.LIGHT)
dims = param((2, 3))
words = param(["a"])
def double(n):
    return 2 * n
class State:
    heaps: tuple = (1, 2)
    walls: frozenset = frozenset({(0, 1)})
    bag: Counter = Counter("ab")
    top: Piece | None = None
    who: Colour = Colour.LIGHT
    row: tuple = (None, Colour.LIGHT, Colour.LIGHT)
    tree: tuple = (1, (2, 3))
    at: Point = Point(0, 0)
    word: str = "a"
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
  EXPECT_EQ(ComesTo("bag", "{'z': 1, 'y': 0, 'x': 2}"), "Counter({'x': 2, 'y': 0, 'z': 1})");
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

TEST(AnyValue, AMemberIsGivenByItsNameOrItsInt) {
  for (const char* name : {"who", "side"}) {
    for (const char* value : {"DARK", "'DARK'", "2", "Colour.DARK", "Colour(2)", "1..2"}) {
      EXPECT_EQ(ComesTo(name, value), "Colour.DARK") << name << "=" << value;
    }
    for (const char* value : {"GREY", "'GREY'", "3", "True", "Colour.GREY", "[1]"}) {
      EXPECT_THAT(ComesTo(name, value), HasSubstr("write LIGHT or DARK")) << name << "=" << value;
    }
    EXPECT_EQ(ComesTo(name, "None"), "None");
  }
  EXPECT_EQ(ComesTo("row", "[DARK, None, 'LIGHT', 2]"),
            "(Colour.DARK, None, Colour.LIGHT, Colour.DARK)");
  EXPECT_THAT(ComesTo("row", "['x']"), HasSubstr("write LIGHT or DARK"));
  EXPECT_THAT(ComesTo("top", "DARK"), HasSubstr("write Colour.DARK"));
}

TEST(AnyValue, ACollectionIsSetOnlyToACollection) {
  EXPECT_THAT(ComesTo("heaps", "3"), HasSubstr("the default has a tuple where this has 3"));
  EXPECT_THAT(ComesTo("bag", "'ab'"), HasSubstr("the default has a Counter"));
  EXPECT_THAT(ComesTo("walls", "{1, 2}"), HasSubstr("the default has a tuple"));
  EXPECT_THAT(ComesTo("heaps", "None"), HasSubstr("the rules never put one there"));
  EXPECT_EQ(ComesTo("tree", "((1, 2), 3)"), "((1, 2), 3)");
  EXPECT_EQ(ComesTo("at", "(1, 2)"), "Point(x=1, y=2)");
  EXPECT_THAT(ComesTo("at", "(1, 2, 3)"), HasSubstr("not a Point, which has the items x and y"));
}

TEST(AnyValue, TheSettingAtFaultIsNamed) {
  EXPECT_THAT(ComesTo("side", "Colour.GREY"), StartsWith("cannot set side: "));
  EXPECT_THAT(ComesTo("top", "Piece()"), StartsWith("cannot set top: "));
  EXPECT_THAT(ComesTo("heaps", "(1.5,)"), StartsWith("cannot set heaps: "));
  const GameSource game = {
      "float.game", "class State:\n    n = 1\n    x = (0.5,)\ndef moves(s):\n    return []\n"};
  Budget budget;
  EXPECT_TRUE(Fails([&] { const QueryContext context({game}, budget); }, Reason::kBadRules,
                    {"float.game:3:"}));
}

TEST(AnyValue, AdviceSuitsTheCommandLine) {
  EXPECT_THAT(ComesTo("words", "ab,cd"), HasSubstr("\"words=['ab', 'cd']\""));
  EXPECT_THAT(ComesTo("words", "[ab,cd]"), HasSubstr("\"words=['ab', 'cd']\""));
  EXPECT_THAT(ComesTo("turn", "double(0)"), HasSubstr("cannot see the file's names"));
  EXPECT_THAT(ComesTo("turn", "sqrt(1)"), HasSubstr("write math.sqrt"));
  EXPECT_THAT(ComesTo("turn", "Fraction(1, 2)"), Not(HasSubstr("import")));
  EXPECT_THAT(ComesTo("limit", "who"), HasSubstr("put who=... first"));
  EXPECT_THAT(SweptTo({{"k", "1..2"}, {"word", "'a' * k"}}, {}), HasSubstr("cannot use k"));
  EXPECT_EQ(SweptTo({{"k", "1..2"}, {"word", "k.o"}}, {.print = "word * k"}), "k.ok.o");
}

TEST(AnyValue, AListSetsATupleOfInts) {
  EXPECT_EQ(ComesTo("dims", "[3, 4]"), "(3, 4)");
  EXPECT_EQ(SweptTo({{"k", "1..3"}, {"dims", "[k, 4]"}}, {.sum = "dims == (2, 4)"}), "1");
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
