// Random values go into an untyped field, and come back.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <array>
#include <map>

#include "core/base/random.h"
#include "core/rules/rules.h"
#include "tests/core/rules/sample.h"

namespace zermelo::testing {
namespace {

// Two expressions for one value. Equal values that can be hashed have the same `plain`.
struct Spellings {
  std::string plain;
  std::string other;
};

class RandomValues {
 public:
  explicit RandomValues(uint64_t seed) : random_(seed) {}

  Spellings Next(int depth, bool hashable) {
    if (depth == 0) return Atom();
    switch (random_.Below(hashable ? 5 : 9)) {
      case 0:
        return Atom();
      case 1:
        return Joined("({})", "tuple([{}])", Items(depth, hashable));
      case 2:
        return Joined("frozenset([{}])", "frozenset([{}] * 2)", Members(depth, false));
      case 3:
        return Joined("Box({})", "Box(item={})", {Next(depth - 1, hashable)});
      case 4:
        return Joined("Pair('p', {})", "Pair('p', 0)._replace(b={})", {Next(depth - 1, hashable)});
      case 5:
        return Joined("[{}]", "[0, {}][1:]", Items(depth, false));
      case 6:
        return Joined("deque([{}])", "popped(deque([0, {}]))", Items(depth, false));
      case 7:
        return Joined("set([{}])", "{{-7, {}}} - {{-7}}", Members(depth, false));
      default:
        return Joined("{{{}}}", "without({{-7: 0, {}}}, -7)", Members(depth, true));
    }
  }

 private:
  Spellings Atom() {
    static const auto kAtoms =
        std::to_array<Spellings>({{"None", "{}.get(1)"},
                                  {"0", "2**70 - 2**70"},
                                  {"1", "len('a')"},
                                  {"61", "int('61')"},
                                  {"300", "3 * 100"},
                                  {"-1", "~0"},
                                  {"2**62", "2**62 - 1 + 1"},
                                  {"-2**200", "-(1 << 200)"},
                                  {"''", "'a'[1:]"},
                                  {"'a'", "chr(97)"},
                                  {"'a.b'", "'a' + '.b'"},
                                  {"'ab'", "'\u265fab'[1:]"},
                                  {"'\u00e9\U0001f3b2'", "chr(233) + chr(127922)"},
                                  {"Suit.CLUBS", "Suit(1)"},
                                  {"Suit.HEARTS", "Suit['HEARTS']"}});
    return kAtoms[random_.Below(kAtoms.size())];
  }

  std::vector<Spellings> Items(int depth, bool hashable) {
    std::vector<Spellings> items(random_.Below(5));
    for (Spellings& item : items) item = Next(depth - 1, hashable);
    return items;
  }

  // They are distinct, and the other spellings come in another order.
  std::vector<Spellings> Members(int depth, bool with_values) {
    std::map<std::string, std::string> distinct;
    for (const Spellings& key : Items(depth, true)) distinct.emplace(key.plain, key.other);
    std::vector<Spellings> members;
    for (const auto& [plain, other] : distinct) {
      Spellings& member = members.emplace_back(Spellings{plain, other});
      if (with_values) {
        const Spellings value = Next(depth - 1, false);
        member = {plain + ": " + value.plain, other + ": " + value.other};
      }
      std::swap(member.other, members[random_.Below(members.size())].other);
    }
    return members;
  }

  static Spellings Joined(std::string_view plain, std::string_view other,
                          const std::vector<Spellings>& items) {
    Spellings all;
    for (const Spellings& item : items) {
      all.plain += item.plain + ",";
      all.other += item.other + ",";
    }
    return {fmt::format(fmt::runtime(plain), all.plain),
            fmt::format(fmt::runtime(other), all.other)};
  }

  Random random_;
};

constexpr const char* kClassesOfValues = R"(
from collections import Counter, deque, namedtuple
from dataclasses import dataclass
from enum import Enum
Pair = namedtuple("Pair", "a b")
class Suit(Enum):
    CLUBS = 1
    HEARTS = 2
@dataclass(frozen=True)
class Box:
    item: object
def popped(queue):
    queue.popleft()
    return queue
def without(table, key):
    del table[key]
    return table
)";

// Each value is stored in both its spellings, which must make one position. There the rules assert
// that the field equals the value, and that storing it again changes nothing.
void ExpectOnePositionEach(const std::string& start, const std::vector<Spellings>& values) {
  std::string source = kClassesOfValues + std::string("WAYS = [\n");
  for (const auto& [plain, other] : values)
    source += fmt::format(" (lambda: {}, lambda: {}),\n", plain, other);
  source += "]\nclass State:\n i = -1\n x = " + start + R"(
def moves(s):
    if s.i >= 0:
        assert s.x == WAYS[s.i][0](), f"{s.x} is not {WAYS[s.i][0]()}"
        yield move("keep", x=[s.x][0], again=True)
        return
    for i, ways in enumerate(WAYS):
        for k, way in enumerate(ways):
            yield move((i, k), i=i, x=way()))";
  Budget budget;
  const auto definition = ReadRules("my.game", source, budget);
  const auto game = definition->Bind({}, budget);
  const auto referee = game->NewReferee(budget);
  const auto targets_of = [&](const Position& position) {
    std::vector<Position> targets;
    referee->Moves(position, [&](const MoveView& move) {
      targets.push_back(CopyOf(move.target));
      return true;
    });
    return targets;
  };
  const std::vector<Position> stored = targets_of(game->Start({}, 0, budget));
  ASSERT_EQ(stored.size(), 2 * values.size());
  for (size_t i = 0; i < values.size(); ++i) {
    SCOPED_TRACE(values[i].plain + " and " + values[i].other);
    EXPECT_EQ(stored[2 * i], stored[2 * i + 1]);
    EXPECT_EQ(targets_of(stored[2 * i]), std::vector{stored[2 * i]});
  }
}

TEST(FieldValues, EqualValuesAreOnePositionAndComeBackEqual) {
  RandomValues random(1);
  std::vector<Spellings> values(400);
  for (size_t i = 0; i < values.size(); ++i)
    values[i] = random.Next(1 + static_cast<int>(i % 3), /*hashable=*/false);
  ExpectOnePositionEach("None", values);
}

TEST(FieldValues, EqualValuesOfDifferentClassesTakeAfterTheStartValue) {
  ExpectOnePositionEach("(0, [False])", {{"(1, [True, False])", "(True, [1, 0])"}});
  ExpectOnePositionEach("{'a': frozenset()}", {{"{'a': frozenset({1})}", "{'a': {1}}"}});
  ExpectOnePositionEach("Counter('a')", {{"Counter('ab')", "Counter(b=1, a=1)"}});
}

}  // namespace
}  // namespace zermelo::testing
