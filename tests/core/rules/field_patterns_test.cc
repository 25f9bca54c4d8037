// Fields that are packed by the pattern of their start values, and typed by what they are given.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <map>

#include "tests/core/rules/referees.h"

namespace zermelo::testing {
namespace {

// Each move leads to a seeded variation of the start value, which is kept as {0}(value).
constexpr const char* kVariationRules = R"(
from collections import Counter, deque
from dataclasses import dataclass
from enum import Enum
from fractions import Fraction
from typing import NamedTuple

@dataclass
class Box:
    item: object

class Cell(NamedTuple):
    row: int
    column: int

class Stone(Enum):
    BLACK = 1
    WHITE = 2

LEAVES = [0, 1, 2, 3, -1, True, False, None, "x", ".", "é", "", "xo", 40, -40, 2**32 - 1, 2**32,
          -2**62, 2**70, Fraction(2), Fraction(1, 2), Stone.WHITE, (1, 2), Cell(1, 2)]
seed = 1

def below(n):
    global seed
    seed = (seed * 6364136223846793005 + 1442695040888963407) % 2**64
    return (seed >> 33) % n

def resized(items):
    if below(4) == 0:
        return items[: below(len(items) + 1)] + items[: below(3)]
    return items if items or below(2) else [LEAVES[below(10)]]

def varied(x):
    if below(60) == 0:
        return LEAVES[below(len(LEAVES))]
    if isinstance(x, str) and len(x) != 1:
        letters = [c for c in resized(list(x)) if isinstance(c, str)]
        return "".join(c if below(5) else "xo.é~"[below(5)] for c in letters)
    if isinstance(x, Cell):
        return Cell(varied(x.row), varied(x.column))
    if isinstance(x, dict):
        keys = [k for k in x if below(4)][:: 1 - 2 * below(2)]
        entries = {{k: varied(x[k]) for k in keys}}
        return x.__class__(entries if below(9) else {{**entries, (9, 9): 0}})
    if isinstance(x, (list, tuple, deque, set, frozenset)):
        return x.__class__(varied(item) for item in resized(list(x)))
    return x if below(3) else LEAVES[below(4 if below(4) else 10)]

START = {1}
VALUES = [varied(START) for _ in range(80)]

class State:
    value = {0}(START)

def moves(s):
    for i, value in enumerate(VALUES):
        yield move(i, value={0}(value))

def show(s):
    return repr(s.value.item if isinstance(s.value, Box) else s.value)
)";

// What each move's target shows, and the first move that has the same one.
std::vector<std::pair<std::string, size_t>> Variations(const char* wrapper, const char* start) {
  const std::string source = fmt::format(kVariationRules, wrapper, start);
  Budget budget;
  const rules::RulesDefinition definition("my.game", source, budget);
  const rules::RulesGame game(definition, {}, budget);
  rules::RulesReferee referee(game, budget);
  MoveList moves(budget);
  referee.ListMoves(game.Start({}, 0, budget), 0, /*keeps_turn=*/true, moves);
  std::map<Position, size_t> firsts;
  std::vector<std::pair<std::string, size_t>> found;
  found.reserve(moves.size());
  for (size_t i = 0; i < moves.size(); ++i) {
    found.emplace_back(referee.Show(moves.target(i)),
                       firsts.emplace(CopyOf(moves.target(i)), i).first->second);
  }
  return found;
}

// A Box has no pattern, so what it holds gets the general coding.
TEST(FieldPatterns, ValuesComeBackAsFromTheGeneralCoding) {
  for (const char* start : {"(4, 4, 0)",
                            "[0] * 70",
                            "(-1, 0, 1)",
                            "()",
                            "'..x'",
                            "''",
                            "'.' * 40",
                            "[[1, 0], [0, 2]]",
                            "[' ', 'x']",
                            "('..', '..')",
                            "(None, None)",
                            "[False, True]",
                            "(True, 3, None, [0])",
                            "(Stone.BLACK,) * 2",
                            "[Cell(0, 1), Cell(2, 0)]",
                            "deque([1, 2])",
                            "[[], []]",
                            "{(r, c): r for r in range(3) for c in range(4)}",
                            "dict.fromkeys(range(70), 1)",
                            "{'a': {'l': 1, 'r': 1}, 'b': 'xo'}",
                            "Counter('aab')"}) {
    EXPECT_EQ(Variations("", start), Variations("Box", start)) << start;
  }
}

TEST(FieldPatterns, SetsOfCellsAreOnePositionIfTheyAreEqual) {
  for (const char* start : {"frozenset(range(5))", "set(range(60, 90))", "{(0, 1), (2, 3), (3, 0)}",
                            "frozenset([Cell(0, 1), Cell(1, 15)])"}) {
    const auto found = Variations("", start);
    for (const auto& [shown, first] : found) {
      EXPECT_EQ(std::ranges::find(found, shown, &std::pair<std::string, size_t>::first),
                found.begin() + static_cast<ptrdiff_t>(first))
          << shown;
    }
  }
}

std::string GameOfField(std::string_view field, std::string_view next) {
  return fmt::format(
      "class State:\n    {}\ndef moves(s):\n    for i in range(4):\n        yield move(i, v={})\n",
      field, next);
}

struct UsualField {
  const char* field;
  const char* next;
  const char* shape;
};

constexpr auto kUsualFields = std::to_array<UsualField>({
    {"v: str = '.' * 16", "s.v[:i] + 'XO'[s.turn] + s.v[i + 1:]", "any"},
    {"v = (7, 7, 7, 0) * 2", "s.v[:i] + ((s.v[i] + 9) % 43,) + s.v[i + 1:]", "list[int]"},
    {"v = [[0] * 5] * 4", "[put(row, i, (row[i] + 1) % 3) for row in s.v]", "list[list[int]]"},
    {"v = ('.',) * 9", "tuple(put(s.v, i, 'XO'[s.turn]))", "list[str]"},
    {"v = ()", "(s.v + (i,))[-9:]", "list[int]"},
    {"v = (None,) * 9", "tuple(put(s.v, i, 'XO'[s.turn]))", "list[any]"},
    {"v = frozenset(range(35))", "s.v - {i * 7}", "set"},
    {"v = frozenset()", "s.v | {(i, s.turn)}", "any"},
    {"v = {(r, r): 1 for r in range(16)}", "{**s.v, (i, i): s.turn}", "any"},
    {"v: list[int] = [1] * 20", "put(s.v, i, 2)", "any"},
    {"v: set[int] = set(range(40))", "s.v - {i}", "any"},
});

TEST(FieldPatterns, UsualFieldsAreTypedAndTakeOneWord) {
  for (const auto& [field, next, shape] : kUsualFields) {
    Budget budget;
    const rules::RulesDefinition definition("my.game", GameOfField(field, next), budget);
    EXPECT_EQ(definition.program().fields[0].shape.ToString(), shape) << field;
    const rules::RulesGame game(definition, {}, budget);
    rules::RulesReferee referee(game, budget);
    Position position = game.Start({}, 0, budget);
    for (size_t ply = 0; ply < 12; ++ply) {
      MoveList moves(budget);
      referee.ListMoves(position, 0, /*keeps_turn=*/true, moves);
      position = CopyOf(moves.target(ply % moves.size()));
      EXPECT_EQ(position.size(), 1) << referee.Show(position);
    }
  }
}

// Native code changes a string's packed bits, unless its length, its style or its size is unusual.
TEST(FieldPatterns, NativeSplicesPackAsTheInterpreterDoes) {
  Rules rules(R"(
class State:
    before: int = 0
    board = "..x."
    after: int = 0

PIECES = ["x", "o", ".", "xo", "", "?", "é", "." * 27]

def moves(s):
    for i in range(-1, min(len(s.board), 5) + 1):
        for k, piece in enumerate(PIECES if len(s.board) < 33 else ["", "o"]):
            for j in (i + 1, i + 2):
                yield move((i, j, k), board=s.board[:i] + piece + s.board[j:], before=k, after=i)
)");
  ExpectAllCompiled(rules);
  EXPECT_EQ(Compare(rules, 60), 1);
}

TEST(FieldShapes, AFieldIsAnythingIfUntypedCodeCanGiveItAValue) {
  for (const char* next : {"None if i else s.v", "s._replace(v='a').v", "{0: s.v}[0]"}) {
    Budget budget;
    const rules::RulesDefinition definition("my.game", GameOfField("v = (1, 2)", next), budget);
    EXPECT_EQ(definition.program().fields[0].shape.ToString(), "any") << next;
  }
}

TEST(FieldShapes, AListInANewStateCanStillChange) {
  EXPECT_NO_THROW(SolveRules(R"(
class State:
    v = [1]

def moves(s):
    if s.v == [1]:
        mine = [2]
        after = State(v=mine)
        after.v[0] = "a"
        yield move(0, v=mine)
    else:
        assert s.v[0] + "b" == "ab"
)"));
}

TEST(FieldShapes, ASettingMustFitTheShape) {
  Budget budget;
  const rules::RulesDefinition definition("my.game", GameOfField("v = (1, 2)", "s.v[1:]"), budget);
  const rules::RulesGame game(definition, {}, budget);
  const auto start_with = [&](const Datum& item) {
    return game.Start({{"v", Datum::Collection(Datum::Kind::kList, {item})}}, 0, budget);
  };
  EXPECT_EQ(start_with(Datum::Bool(true)), start_with(Datum::Int(1)));
  EXPECT_THAT([&] { start_with(Datum::Text("a")); },
              ::testing::ThrowsMessage<Error>(::testing::HasSubstr("cannot hold this str")));
}

}  // namespace
}  // namespace zermelo::testing
