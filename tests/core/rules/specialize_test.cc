// What is left of a function once it is specialised, and that native code made from that plays as
// the interpreter does.

#include <gtest/gtest.h>

#include "absl/strings/str_split.h"
#include "core/rules/ir/operands.h"
#include "core/rules/ir/print.h"
#include "core/rules/optimize/progressions.h"
#include "core/rules/optimize/reverse_loops.h"
#include "core/rules/optimize/short_lists.h"
#include "core/rules/optimize/specialize.h"
#include "core/rules/optimize/subtractions.h"
#include "tests/core/rules/referees.h"

namespace zermelo::testing {
namespace {

constexpr const char* kThreeInts = "class State:\n x: int = 3\n y: int = 5\n z: int = 4\n";
constexpr const char* kBoard = "class State:\n board: list[range(1, 4), 6] = [1] * 6\n";

struct Bound {
  explicit Bound(const std::string& source)
      : definition("my.game", source, budget), game(definition, {}, budget) {}

  std::string Moves(const std::vector<std::optional<rules::ListField>>& lists = {}) const {
    const rules::Program& program = definition.program();
    return Print(Specialize(program.functions[program.moves], {game.bound_rules().globals, lists}));
  }

  Budget budget;
  rules::RulesDefinition definition;
  rules::RulesGame game;
};

std::string MovesOnInts(const std::string& body) {
  return Bound(kThreeInts + ("def moves(s):\n " + body)).Moves();
}

size_t Count(const std::string& text, const std::string& part) {
  return std::vector<std::string>(absl::StrSplit(text, part)).size() - 1;
}

TEST(Specialize, DropsLabelsAndWhatOnlyMadeThem) {
  EXPECT_EQ(MovesOnInts("yield move((f'{s.x // s.y}:{s.z:3}', str(s.x * 2)), x=s.y)"),
            "  0: move 0, False, r1, unset, unset\n  1: return unset\n");
}

TEST(Specialize, KeepsWhatMayFail) {
  EXPECT_EQ(Count(MovesOnInts("unused = s.x // s.y\n yield move(1)"), "divide"), 1);
  EXPECT_EQ(Count(MovesOnInts("zero = 0\n yield move(1, x=1 // zero)"), "divide"), 1);
  EXPECT_EQ(Count(MovesOnInts("try:\n  label = s.x // s.y\n except ZeroDivisionError:\n  return\n"
                              " yield move(label)"),
                  "divide"),
            1);
}

TEST(Specialize, LeavesNoObjectsOrLoopsOfKnownLengths) {
  for (const char* body : {
           "x, y, z = sorted([s.x, s.y, s.z])\n yield move(1, x=x, y=y, z=z)",
           "yield move(1, x=min(a for a, b in zip((s.x, s.y, s.z), (1, 0, 1)) if b))",
           "for t in [(s.x + 1, s.y), (s.x, s.y - 1)]:\n  yield move(t, x=t[0], y=t[1])",
           "if s.x not in (s.y, s.z): yield move(1, x=helper(s))\ndef helper(s): return s.y**2",
           "for k in sorted(set([2, 5, 2]), reverse=True): yield move(k, x=s.x - k)",
       }) {
    const std::string code = MovesOnInts(body);
    for (const char* part : {"new_object", "loop", "routine", "call"})
      EXPECT_EQ(Count(code, part), 0) << code;
  }
}

// The values that the moves give x, if the loops can be reversed. They are all constants.
std::optional<std::vector<int64_t>> ReversedTargets(const std::string& body) {
  const Bound bound(kThreeInts + ("def moves(s):\n " + body));
  const rules::Program& program = bound.definition.program();
  const std::optional<rules::Function> reversed = ReverseLoops(program.functions[program.moves]);
  if (!reversed) return std::nullopt;
  const rules::Function moves = Specialize(*reversed, {bound.game.bound_rules().globals});
  std::vector<int64_t> targets;
  for (const rules::Instruction& in : moves.code) {
    if (in.op == rules::Op::kMove)
      targets.push_back(rules::SmallValue(moves.frame[moves.lists[in.c + 2]]));
  }
  return targets;
}

TEST(ReverseLoops, MakesTheSameMovesFromTheOtherEnd) {
  using Targets = std::vector<int64_t>;
  EXPECT_EQ(ReversedTargets("for k in range(1, 7, 2): yield move(k, x=k)"), Targets({5, 3, 1}));
  EXPECT_EQ(ReversedTargets("step = 1 - len('four')\n for k in range(7, -1, step):\n"
                            "  if k == 4: continue\n  yield move(k, x=2 * k)\n yield move(9, x=9)"),
            Targets({2, 14, 9}));
}

TEST(ReverseLoops, LeavesALoopWhoseTurnsDependOnEachOther) {
  for (const char* body : {
           "for k in range(s.x):\n  if k == s.y: break\n  yield move(k, x=k)",
           "for k in range(s.x):\n  yield move(k, x=k)\n  if k == s.y: return",
           "t = 0\n for k in range(s.x):\n  t += k\n  yield move(k, x=t)",
           "k = 0\n for k in range(s.x): yield move(k, x=k)\n yield move(-1, y=k)",
           "seen = []\n for k in range(s.x):\n  seen.append(k)\n  yield move(k, x=len(seen))",
           "for k, j in zip(range(s.x), [4, 2, s.y]): yield move(k, x=j)",
       }) {
    EXPECT_FALSE(ReversedTargets(body)) << body;
  }
}

TEST(Specialize, WritesALongLoopOnce) {
  EXPECT_EQ(Count(MovesOnInts("for k in range(50): yield move(k, x=s.x - k)"), "move"), 1);
}

TEST(Specialize, TestsALineOfPackedItemsAtOnce) {
  const std::string code =
      Bound(kBoard + std::string("def moves(s):\n after = put(s.board, 2, 3)\n"
                                 " if all(after[i] == 3 for i in (0, 2, 4, 5)):\n"
                                 "  yield move(1, board=after)"))
          .Moves({rules::ListField{.length = 6, .item_bits = 2, .least = 1}});
  EXPECT_EQ(Count(code, "packed_items"), 1) << code;
  EXPECT_EQ(Count(code, "= item"), 0) << code;
}

TEST(Specialize, RemovesChecksThatRangesMakeNeedless) {
  const Bound bound(kThreeInts + std::string("def moves(s):\n for k in range(s.x, 0, -1):\n"
                                             "  yield move(k, x=s.x - k * k, y=s.y + k)"));
  const rules::Program& program = bound.definition.program();
  for (const int64_t most : {100, 100'000}) {
    const rules::Function moves =
        Specialize(program.functions[program.moves], {.arguments = {{0, most}, {}, {}, {0, 1}}});
    std::string checked;
    for (const rules::Instruction& in : moves.code) {
      if (IsArithmetic(in.op)) checked += in.d == rules::kExact ? '-' : 'x';
    }
    EXPECT_EQ(checked, "--x-");
    EXPECT_EQ(Count(Print(moves), "loop"), most == 100 ? 0 : 1);
  }
}

TEST(Specialize, KeepsTheMeaningOfBoundedArithmetic) {
  Rules rules(R"(
ROWS = [[3, -2], [7], [2**40, 0]]
class State:
 x: range(-4, 9) = 0
 y: range(2**40) = 2**40 - 1
def moves(s):
 yield move('x', x=(s.x + 5) % 13 - 4)
 for k in range(s.x, -3, -2): yield move(k, points=k // 2 * 9 + k % 3 + (s.y - k) // (s.x + 5))
 yield move('rows', points=sum(n // 4 + n % 5 for n in ROWS[s.x % 3]))
 total = 1
 for _ in range(s.x): total = total * 3 - 20
 yield move('total', points=total // 7)
 if s.x > 0: yield move('more', points=(s.x - 1) // 2 + (s.x - 2) // 2 + 9 % s.x)
 if s.x == 8: yield move('long', points=s.y * s.y * (s.y + 1) % 1000)
)");
  EXPECT_GT(Compare(rules, 100), 0.8);
}

// Each body is that of a function that gives an int. They are compiled together, which is quicker.
void ComparePlay(const std::string& state, const std::string& steps,
                 std::span<const std::string_view> bodies) {
  std::string source = state + "TABLE = [(1, 2), (0, -1), (3, 3)]\nROW = [4, 1, 4, 2]\n";
  std::string moves = "def moves(s):\n" + steps;
  for (size_t i = 0; i < bodies.size(); ++i) {
    source += fmt::format("def f{}(s):\n {}\n", i, bodies[i]);
    moves += fmt::format(" yield move('f{0}', points=f{0}(s))\n", i);
  }
  Rules rules(source + moves, NativeMode::kAlways);
  EXPECT_GT(Compare(rules, 200), 0.5);
}

TEST(Specialize, KeepsTheMeaningOfListsAndLoops) {
  const auto bodies = std::to_array<std::string_view>({
      "a = [s.x, s.y]\n b = a\n if s.z > 2: b.append(7)\n b[0] = 9\n return sum(a) + len(a)",
      "a = [1, 2]\n b = a if s.x % 2 else [3, 4]\n b[1] = s.y\n return a[1] * 10 + b[0]",
      "a = [0, 0]\n for i in range(s.x): a[1] += i\n return a[1] + a[s.y % 2]",
      "a = [s.x]\n rows = [a, a]\n rows[0].append(1)\n return len(rows[1]) + len(a)",
      "a = [s.x, 2]\n n = a[s.y % 2]\n a[0] = 8\n return n + a[s.z % 2] + a[0]",
      "a, b = s.x, s.y\n for _ in range(s.z): a, b = b, a\n return a * 9 + b",
      "return sum(i * a * b for i, a, (b, _) in zip(range(s.x), ROW, TABLE))",
      "def g():\n  yield 1\n  for i in range(s.x):\n   if i % 2: yield i\n  yield s.y\n"
      " return sum(k * v for k, v in enumerate(g()))",
      "a = sorted([s.z, 3, s.x, s.y], reverse=True)[1:] + ROW[-2:]\n return a[0] - a[2] * a[-1]",
      "t = (s.x, 1) if s.y > 2 else (2, s.z)\n return t[0] * 7 + t[1] + (s.x in t)",
      "for a, b in TABLE:\n  if a == s.x: break\n  late = b\n else: return -5\n"
      " return late if s.x != 1 else len({s.y, s.z, 2})",
  });
  ComparePlay(kThreeInts,
              " yield move('x', x=(s.x + 1) % 6)\n yield move('y', y=(s.y + 1) % 6)\n"
              " yield move('z', z=(s.z + 1) % 6)\n",
              bodies);
}

TEST(Specialize, KeepsTheMeaningOfPackedLists) {
  const auto bodies = std::to_array<std::string_view>({
      "return sum(all(s.board[i] == s.turn + 2 for i in line) for line in [(0, 1), (1, 3, 5)])",
      "return int(s.board[0] == 1 and s.board[2] == 3 and s.board[2] != 2 and s.board[4] == 7)",
      "v = 4 * s.board[5] - 7\n return int(s.board[0] == v and s.board[1] == v)",
      "return int(any(x != 2 for x in s.board[1:3]))",
      "a = put(s.board, -s.board[0], 3)\n return a[5] + 4 * a[-2] + 16 * a[s.board[1]] + len(a)",
      "a = put(s.board, 1, 2)\n if s.turn: a[2] = 9\n return a[1] + a[2]",
  });
  ComparePlay(kBoard,
              " for i, x in enumerate(s.board): yield move(i, board=put(s.board, i, x % 3 + 1))\n",
              bodies);
  const auto on_bools = std::to_array<std::string_view>({
      "return sum(any(s.on[i] for i in line) for line in [(0, 1), (1, 2, 65), (64, 69)])",
      "return int(s.on[0] and not s.on[1] and s.on[2] == True or s.on[64] and s.on[65])",
  });
  ComparePlay("class State:\n on: list[bool, 70] = [False] * 70\n",
              " for i in [0, 1, 2, 64, 65, 69]: yield move(i, on=put(s.on, i, not s.on[i]))\n",
              on_bools);
}

TEST(Specialize, CompilesAgainForAListOfAnotherLength) {
  Rules rules(kBoard + std::string("def moves(s): yield move(len(s.board))"), NativeMode::kAlways);
  const Datum board = Datum::Collection(Datum::Kind::kList, {Datum::Int(1)});
  const Position shorter = rules.game.Start({{"board", board}}, 0, rules.budget);
  for (const size_t interpreted_calls : {1, 0}) {
    rules::NativeReferee referee = rules.Native();
    referee.Moves(shorter, [](const MoveView& move) {
      EXPECT_EQ(move.label(), "1");
      return true;
    });
    EXPECT_EQ(referee.interpreted_calls(), interpreted_calls);
  }
}

TEST(ShortLists, AreFoundWhereTheyGoIntoTheField) {
  const auto count = [](const std::string& body) {
    const Bound bound(InMoves(body));
    const rules::Program& program = bound.definition.program();
    return FindShortLists(Specialize(program.functions[program.moves], {}), /*field=*/1, {}).size();
  };
  EXPECT_EQ(count("yield move(1, row=s.row[s.n:] + [s.n])"), 3);
  EXPECT_EQ(count("a = list(s.row)\n a[s.n] = 9\n yield move(1, n=a[0])"), 0);
  EXPECT_EQ(count("a = list(s.row)\n a.sort()\n yield move(1, row=a)"), 0);
}

TEST(ShortLists, PlayAsListsDo) {
  // The second fills a word.
  for (const char* type : {"list[range(1, 6), 5]", "list[range(1, 2**16 + 1), 4]"}) {
    Rules rules(fmt::format(R"(
class State:
 k: range(-6, 7) = -6
 row: {} = [3, 1, 2, 5]
def moves(s):
 yield move('k', k=s.k + 1 if s.k < 6 else -6)
 yield move('turn', row=s.row[s.k:] + s.row[:s.k])
 yield move('cut', row=s.row[1:s.k])
 yield move('low', row=s.row[:1] + [min(x, abs(s.k) + 1) for x in s.row[1:] if x != 2])
 if len(s.row) < 3: yield move('more', row=s.row + [4] * (s.k % 3))
 a = list(s.row)
 b = a if s.k % 2 else s.row[:]
 if a and -len(a) <= s.k < len(a):
  a[s.k] = a[-1] % 5 + 1
  yield move('set', row=b)
  c = put(s.row, s.k, 5)
  c[0] = len(c)
  yield move('put', row=c, points=sum(c))
)",
                            type));
    EXPECT_EQ(Compare(rules, 400), 1);
  }
}

// How many values are hoisted from this body of `moves`, and how many of those Bind has set.
std::pair<size_t, size_t> Hoisted(const std::string& body, const std::string& top = "") {
  const Bound bound("allowed = param([3, 1, 3])\n" + top + InMoves(body));
  const auto& hoisted = bound.definition.program().hoisted;
  return {hoisted.size(), std::ranges::count_if(hoisted, [&](const auto& one) {
            return bound.game.bound_rules().globals[one.slot] != rules::kNone;
          })};
}

TEST(Hoist, TakesCostlyValuesThatAreOnlyRead) {
  using Counts = std::pair<size_t, size_t>;
  EXPECT_EQ(Hoisted("for k in sorted(set(allowed), reverse=True): yield move(k)"), Counts(1, 1));
  EXPECT_EQ(Hoisted("yield move([k * k for k in range(max(allowed))][s.n])"), Counts(1, 1));
  EXPECT_EQ(Hoisted("yield move(sum(k * s.n for k in allowed))"), Counts(0, 0));
  EXPECT_EQ(Hoisted("a = sorted(allowed)\n a[s.n] = 1\n yield move(a)"), Counts(0, 0));
  EXPECT_EQ(Hoisted("a = [[k] for k in allowed]\n a[s.n].append(1)\n yield move(1)"), Counts(0, 0));
}

TEST(Hoist, GivesUpOnMuchWork) {
  for (const char* item : {"A.count(k)", "[A] == [B]"}) {
    const std::string body = fmt::format("yield move([{} for k in range(3000)][s.n])", item);
    EXPECT_EQ(Hoisted(body, "A, B = [0] * 9, [0] * 9").second, 1) << item;
    EXPECT_EQ(Hoisted(body, "A, B = [0] * 9999, [0] * 9999").second, 0) << item;
  }
}

TEST(Subtractions, AreNotSoughtInLongCode) {
  for (const int lines : {3, 1000}) {
    std::string source = "class State:\n n: int = 99\ndef moves(s):\n x = 0\n";
    for (int i = 0; i < lines; ++i) source += fmt::format(" x = (x * {} + 1) % 7\n", i);
    const Bound bound(source + " if s.n > x: yield move(1, n=s.n - 1)");
    EXPECT_EQ(rules::SubtractionProver(bound.definition.program(), bound.game.bound_rules().globals)
                  .Around(99)
                  .has_value(),
              lines == 3);
  }
}

TEST(Subtractions, HoldExactlyAsFarAsTheTestsGoTheSameWay) {
  const auto range = [](const std::string& test) {
    const Bound bound(
        "from math import isqrt\nclass State:\n n: int = 0\ndef moves(s):\n"
        " if s.n > 9 and 200 >= s.n: yield move(1, n=s.n - 1)\n"
        " if " +
        test + ": yield move(2, n=s.n - 2)");
    const rules::SubtractionProver prover(bound.definition.program(),
                                          bound.game.bound_rules().globals);
    const Subtractions proof = prover.Around(50).value();
    return std::pair(proof.low, proof.high);
  };
  using Ends = std::pair<int64_t, int64_t>;
  EXPECT_EQ(range("s.n < 60"), Ends(10, 59));
  EXPECT_EQ(range("s.n - 3 <= 47"), Ends(10, 50));
  EXPECT_EQ(range("30 < s.n"), Ends(31, 200));
  EXPECT_EQ(range("s.n != 70"), Ends(10, 69));
  EXPECT_EQ(range("40 == s.n"), Ends(41, 200));
  EXPECT_EQ(range("s.n == 50"), Ends(50, 50));
  EXPECT_EQ(range("isqrt(s.n + 1) > 3"), Ends(48, 62));
}

TEST(Progressions, AreFoundOnlyInLoopsThatAreAffine) {
  const auto found = [](const std::string& body) {
    const Bound bound(InMoves("for k in range(1, s.n):\n  " + body));
    const rules::Program& program = bound.definition.program();
    rules::Function moves = Specialize(program.functions[program.moves], {});
    return GroupProgressions(moves);
  };
  EXPECT_EQ(found("yield move(k, n=s.n - 2 * k, points=k)"), Progressions::kWhole);
  EXPECT_EQ(found("if k != 5: yield move(k, row=[k, s.n])"), Progressions::kWhole);
  EXPECT_EQ(found("yield move(k, n=min(k, s.n - k))"), Progressions::kBroken);
  EXPECT_EQ(found("yield move(k, n=k * k)"), Progressions::kNone);
  EXPECT_EQ(found("if k % 2: yield move(k, n=k)"), Progressions::kNone);
  EXPECT_EQ(found("yield move(k, n=k, again=k > 3)"), Progressions::kNone);
}

TEST(Hoist, LeavesNoLoopInCodeThatManyGamesShare) {
  const Bound bound("allowed = param([3, 1, 3])\n" +
                    InMoves("for k in sorted(set(allowed)): yield move(k, n=s.n - k)"));
  const rules::Program& program = bound.definition.program();
  const auto shapes = rules::GlobalShapes::Of(program, bound.game.bound_rules().globals);
  const std::string code = Print(Specialize(program.functions[program.moves], {.shapes = shapes}));
  EXPECT_EQ(Count(code, "global"), 1) << code;
  EXPECT_EQ(Count(code, "move"), 2) << code;
  EXPECT_EQ(Count(code, "jump") + Count(code, "loop") + Count(code, "routine"), 0) << code;
}

TEST(Hoist, LeavesWhatFailsOrIsSlowOrLarge) {
  for (const char* value : {"[1 // (k - 1) for k in allowed]", "(allowed * 10**6)",
                            "[k for k in range(allowed[0] ** 30) if k < 0]"}) {
    const std::string body = fmt::format("if s.n > 9: yield move({}[s.n])", value);
    EXPECT_EQ(Hoisted(body), (std::pair<size_t, size_t>(1, 0))) << value;
  }
}

}  // namespace
}  // namespace zermelo::testing
