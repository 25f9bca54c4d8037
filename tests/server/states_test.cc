// Positions as data.

#include <gmock/gmock.h>
#include <google/protobuf/text_format.h>

#include <filesystem>
#include <fstream>
#include <random>
#include <sstream>

#include "core/base/error.h"
#include "core/query/describe.h"
#include "core/query/state.h"
#include "server/answers/convert.h"
#include "server/answers/execute.h"

namespace zermelo::server {
namespace {

using testing::HasSubstr;

// Its fields change class as it is played, and end up holding every kind of value.
constexpr const char* kEveryKind = R"rules(
from collections import Counter, defaultdict, deque, namedtuple
from dataclasses import dataclass
from enum import Enum, Flag
from fractions import Fraction

Point = namedtuple("Point", "y x")
class Colour(Enum):
    DARK = 1
    LIGHT = 2
class Side(Flag):
    LEFT = 1
    RIGHT = 2
@dataclass(frozen=True)
class Piece:
    shape: str
    colour: Colour
class Box:
    def __init__(self, half):
        self.size = 2 * half
    def __eq__(self, other):
        return self.size == other.size
    def __hash__(self):
        return self.size

class State:
    n = 0
    held = Colour.DARK
    pair = (1, 2)
    past = frozenset()
    number = 0
    flag = False
    word = ""

THINGS = [None, True, -10**30, "é'\n", [1, [2]], (), {3, 70}, frozenset({(1, "a")}), {}, {"b": [1], "a": None},
          Point(1, 2), Colour.LIGHT, Side.LEFT | Side.RIGHT, Piece("ball", Colour.DARK), Box(3), Counter(),
          Counter("aab"), defaultdict(list, {1: [2]}), deque([1, 2]), Fraction(1, 3), 2 + 1j, range(1, 9, 2), FIRST]

def moves(s):
    if s.n < 2:
        for i, thing in enumerate(THINGS):
            yield move(i, n=s.n + 1, held=thing, pair=[i] if i % 2 else i, past=s.past | {State(n=i)},
                       number=thing, flag=1 if s.number is True else thing, word=thing)
)rules";

class StatesTest : public testing::Test {
 protected:
  static v1::Query Parse(const std::string& text, const std::string& rules = "") {
    v1::Query query;
    EXPECT_TRUE(google::protobuf::TextFormat::ParseFromString(text, &query)) << text;
    if (!rules.empty()) query.mutable_game()->mutable_file()->set_text(rules);
    return query;
  }

  static std::string Read(const std::filesystem::path& path) {
    std::ostringstream text;
    text << std::ifstream(path).rdbuf();
    return text.str();
  }

  v1::Result Answer(const v1::Query& query) {
    Budget budget({.memory_bytes = size_t{2} << 30});
    return Execute(query, budget, cache, [&](v1::Row row) { rows.push_back(std::move(row)); });
  }

  std::string Refusal(const v1::Query& query) {
    try {
      Answer(query);
    } catch (const Error& error) {
      return error.what();
    }
    return "no error";
  }

  // Along seeded games, every move's state must give back the very position that the move leads to.
  void ExpectStatesComeBack(v1::Query query, int plies) {
    query.mutable_look();
    Budget budget;
    QueryContext context(FromProto(query), budget);
    std::mt19937 random(plies);  // NOLINT(cert-msc32-c,cert-msc51-cpp): the same games each time.
    Walk& walk = context.Rewind();
    for (int ply = 0; ply < plies; ++ply) {
      const v1::LookResult look = Answer(query).look();
      ASSERT_EQ(look.legal_moves_size(), look.moves_size());
      if (look.moves().empty()) return;
      int index = 0;
      walk.ForEachMove([&] {
        const v1::LegalMove& move = look.legal_moves(index++);
        ASSERT_TRUE(move.has_state()) << move.move();
        EXPECT_EQ(move.position(), walk.Show());
        EXPECT_EQ(PositionOf(context.instance(), FromProto(move.state())), CopyOf(walk.position()))
            << move.state().DebugString();
      });
      const int chosen = static_cast<int>(random() % look.moves_size());
      walk.Advance(chosen);
      *query.mutable_start() = look.legal_moves(chosen).state();
    }
  }

  MemoryPool memory{size_t{4} << 30};
  SolverCache cache{memory};
  std::vector<v1::Row> rows;
};

TEST_F(StatesTest, EveryKindOfValueComesBack) { ExpectStatesComeBack(Parse("", kEveryKind), 2); }

TEST_F(StatesTest, TheCataloguesPositionsComeBack) {
  for (const Outline& outline : ListGames()) {
    SCOPED_TRACE(outline.name);
    ExpectStatesComeBack(Parse("game {name: '" + outline.name + "'}"), 12);
  }
}

TEST_F(StatesTest, PositionsOfRulesFilesComeBack) {
  int games = 0;
  for (const auto& file :
       std::filesystem::recursive_directory_iterator(ZERMELO_SOURCE_DIR "/tests/data/python")) {
    if (!file.is_regular_file()) continue;
    SCOPED_TRACE(file.path());
    ExpectStatesComeBack(Parse("", Read(file.path())), 5);
    ++games;
  }
  EXPECT_GT(games, 20);
}

TEST_F(StatesTest, EveryPositionOfAnAnswerHasItsState) {
  const std::string game = "game {name: 'hundred'} settings {name: 'target' value: '12'} ";
  const auto total = [](const v1::State& state) { return state.fields().at("total").integer(); };
  const v1::Result solved = Answer(Parse(game + "solve {steps: 1}"));
  EXPECT_EQ(total(solved.subject().start_state()), "0");
  EXPECT_EQ(total(solved.solve().steps(0).state()), "1");
  EXPECT_EQ(solved.solve().steps(0).state().turn(), 1);
  EXPECT_EQ(total(solved.solve().end_state()), "12");
  for (const std::string& asked : {game, game + "best_effort: true "}) {
    EXPECT_EQ(total(Answer(Parse(asked + "evaluate {}")).evaluate().state()), "1");
    EXPECT_EQ(total(Answer(Parse(asked + "analyze {}")).analyze().moves(6).state()), "7");
  }
  EXPECT_EQ(Answer(Parse(game + "analyze {} detail: DETAIL_TEXT")).analyze().moves(0).position(),
            "total=1");
  EXPECT_FALSE(
      Answer(Parse(game + "analyze {} detail: DETAIL_NONE")).analyze().moves(0).has_position());
  EXPECT_EQ(total(Answer(Parse(game + "match {}")).match().game().end_state()), "12");
  EXPECT_EQ(total(Answer(Parse(game + "positions {count: true}")).subject().start_state()), "0");
  EXPECT_FALSE(Answer(Parse(game + "solve {} detail: DETAIL_TEXT")).solve().has_end_state());
  EXPECT_FALSE(Answer(Parse(game + "tree {depth: 1}")).tree().nodes(2).has_state());
  EXPECT_EQ(
      total(Answer(Parse(game + "tree {depth: 1} detail: DETAIL_ALL")).tree().nodes(2).state()),
      "2");
  Answer(Parse(game + "lines {limit: 1}"));
  Answer(Parse(game + "lines {limit: 1} detail: DETAIL_ALL"));
  EXPECT_FALSE(rows.at(0).game().has_end_state());
  EXPECT_EQ(total(rows.at(1).game().end_state()), "12");
}

TEST_F(StatesTest, RepliesCanBeLeftOut) {
  EXPECT_EQ(Answer(Parse("game {name: 'hundred'} analyze {}")).analyze().moves(1).reply(), "10");
  const v1::Result result = Answer(Parse("game {name: 'hundred'} analyze {without_replies: true}"));
  EXPECT_EQ(result.analyze().moves(1).winner(), v1::WINNER_SECOND);
  EXPECT_FALSE(result.analyze().moves(1).has_reply());
}

TEST_F(StatesTest, AStartTakesThePlaceOfTheSettingsOwn) {
  const v1::Result result = Answer(
      Parse("game {name: 'hundred'} settings {name: 'target' value: '12'} settings {name: 'total' "
            "value: '1'} "
            "start {turn: 1 fields {key: 'total' value {integer: '7'}}} after: '2' evaluate {}"));
  EXPECT_EQ(result.subject().start(), "total=9");
  EXPECT_EQ(result.evaluate().winner(), v1::WINNER_FIRST);
  EXPECT_EQ(result.evaluate().best_move(), "3");
}

TEST_F(StatesTest, SymmetricMovesNameTheFirst) {
  std::vector<uint32_t> first;
  const v1::Result result = Answer(
      Parse("analyze {}", Read(ZERMELO_SOURCE_DIR "/tests/data/games/tic-tac-toe-symmetric.game")));
  for (const v1::AnalyzedMove& move : result.analyze().moves())
    first.push_back(move.has_symmetric_to() ? move.symmetric_to()
                                            : static_cast<uint32_t>(first.size()));
  EXPECT_THAT(first, testing::ElementsAre(0, 1, 0, 1, 4, 1, 0, 1, 0));
}

TEST_F(StatesTest, ABadStartIsRefusedWithItsCause) {
  const auto of_hundred = [&](const std::string& start) {
    return Refusal(Parse("game {name: 'hundred'} look {} start {" + start + "}"));
  };
  EXPECT_THAT(of_hundred("turn: 0"), HasSubstr("lacks the field total"));
  EXPECT_THAT(Refusal(Parse("game {name: 'nim'} look {} start {}")), HasSubstr("is empty"));
  EXPECT_THAT(of_hundred("turn: 2"), HasSubstr("turn must be 0"));
  EXPECT_THAT(of_hundred("parts {}"), HasSubstr("is no sum"));
  EXPECT_THAT(of_hundred("fields {key: 'sum' value {integer: '1'}}"),
              HasSubstr("has 'sum', but the fields"));
  EXPECT_THAT(of_hundred("fields {key: 'total' value {text: '1'}}"),
              HasSubstr("total must be int"));
  EXPECT_THAT(of_hundred("fields {key: 'total' value {integer: '1.5'}}"),
              HasSubstr("no decimal integer"));
  EXPECT_THAT(of_hundred("fields {key: 'total' value {}}"), HasSubstr("no kind"));
  EXPECT_THAT(Refusal(Parse("game {name: 'hundred'} sweep {} start {}")),
              HasSubstr("a sweep takes its starts"));

  v1::Query query = Parse("look {}", kEveryKind);
  *query.mutable_start() = Answer(query).subject().start_state();
  const auto holding = [&](const std::string& value) {
    EXPECT_TRUE(google::protobuf::TextFormat::ParseFromString(
        value, &query.mutable_start()->mutable_fields()->at("held")));
    return Refusal(query);
  };
  EXPECT_THAT(holding("instance {type: 'Point' attributes {key: 'x' value {integer: '1'}}}"),
              HasSubstr("is not a Point"));
  EXPECT_THAT(holding("instance {type: 'State' attributes {key: 'n' value {text: 'x'}}}"),
              HasSubstr("cannot set held"));
  EXPECT_THAT(holding("instance {type: 'Colour.DARK'}"), HasSubstr("cannot set held"));
  EXPECT_THAT(holding("instance {type: 'Colour'}"), HasSubstr("cannot set held"));
  EXPECT_THAT(holding("name: 'Colour" + std::string(1'000'000, '.') + "'"),
              HasSubstr("cannot set held"));
  EXPECT_THAT(holding("name: 'Nothing'"), HasSubstr("no class 'Nothing'"));
  EXPECT_THAT(holding("dict {keys {integer: '1'}}"), HasSubstr("differ in number"));
}

// Whatever a field is given, the rules either refuse it or play on from it.
TEST_F(StatesTest, AValueFromAnotherFieldIsRefusedOrPlayed) {
  const v1::LookResult donors = Answer(Parse("look {}", kEveryKind)).look();
  int refused = 0;
  for (const Outline& outline : ListGames()) {
    v1::Query query = Parse("game {name: '" + outline.name + "'} look {}");
    const v1::State start = Answer(query).subject().start_state();
    for (const v1::LegalMove& donor : donors.legal_moves()) {
      const v1::Value& value = donor.state().fields().at("held");
      if (value.has_integer()) continue;  // A heap of that size has too many moves.
      v1::State& changed = *query.mutable_start() = start;
      auto& fields = start.parts().empty() ? *changed.mutable_fields()
                                           : *changed.mutable_parts(0)->mutable_fields();
      fields.at(outline.fields.at(0).name) = value;
      refused += Refusal(query) != "no error" ? 1 : 0;
    }
  }
  EXPECT_GT(refused, 300);
}

TEST_F(StatesTest, AShowThatFailsAfterAMoveCostsNoVerdict) {
  const std::string rules =
      "class State:\n    n = 1\ndef moves(s):\n    if s.n:\n        yield move(1, n=0)\n"
      "def show(s):\n    return str(1 // s.n)\n";
  const v1::Result evaluated = Answer(Parse("evaluate {}", rules));
  EXPECT_EQ(evaluated.evaluate().best_move(), "1");
  EXPECT_FALSE(evaluated.evaluate().has_position());
  EXPECT_THAT(evaluated.subject().notes(), testing::ElementsAre(HasSubstr("by zero")));
  EXPECT_EQ(Answer(Parse("analyze {}", rules)).analyze().moves(0).winner(), v1::WINNER_FIRST);
}

TEST_F(StatesTest, NorDoesALackOfTimeToDrawTheMoves) {
  Budget budget;
  const v1::Result result =
      Execute(Parse("game {name: 'hundred'} analyze {}"), budget, cache, [](const v1::Row&) {},
              {.at = std::chrono::steady_clock::now()});
  EXPECT_EQ(result.analyze().moves(0).winner(), v1::WINNER_FIRST);
  EXPECT_FALSE(result.analyze().moves(0).has_position());
  EXPECT_THAT(result.subject().notes(), testing::ElementsAre(HasSubstr("Time was short")));
}

TEST_F(StatesTest, WhatPassesALimitIsLeftOut) {
  const auto has_state = [&](const std::string& value) {
    return Answer(Parse("look {}",
                        "from collections import defaultdict\ndef nest(n):\n    return (nest(n - "
                        "1),) if n else 0\n"
                        "class State:\n    x = " +
                            value + "\ndef moves(s):\n    return []\n"))
        .subject()
        .has_start_state();
  };
  EXPECT_TRUE(has_state("nest(16)"));
  EXPECT_FALSE(has_state("nest(17)"));
  EXPECT_TRUE(has_state("[0] * 99_999"));
  EXPECT_FALSE(has_state("[0] * 100_000"));
  EXPECT_FALSE(has_state("defaultdict(lambda: 1)"));
  const v1::Result wide =
      Answer(Parse("analyze {}",
                   "class State:\n    n = 0\ndef moves(s):\n    for n in range(1, 40_001 * (s.n == "
                   "0)):\n        yield move(n, n=n)\n"));
  EXPECT_THAT(wide.subject().notes(), testing::Contains(HasSubstr("The answer is large")));
  EXPECT_TRUE(wide.analyze().moves(10'000).has_state());
  EXPECT_FALSE(wide.analyze().moves(39'999).has_position());
  EXPECT_EQ(wide.analyze().moves(39'999).winner(), v1::WINNER_FIRST);
}

}  // namespace
}  // namespace zermelo::server
