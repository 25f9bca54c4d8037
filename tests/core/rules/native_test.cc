// Native code against the interpreter, move for move.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <set>
#include <thread>

#include "core/games/embedded.h"
#include "tests/core/rules/referees.h"
#include "tests/core/support/errors.h"

namespace zermelo::testing {
namespace {

TEST(NativeCode, PlaysTheCatalogue) {
  for (const auto& [name, source] : EmbeddedRules()) {
    SCOPED_TRACE(name);
    Rules rules(std::string(source), NativeMode::kAlways);
    EXPECT_GT(Compare(rules, 30), 0.9);
    ExpectAllCompiled(rules);
  }
}

TEST(NativeCode, PlaysEverySampleGame) {
  const std::filesystem::directory_iterator folder(Data() / "games");
  size_t count = 0;
  for (const auto& path : std::set<std::filesystem::path>(begin(folder), end(folder))) {
    SCOPED_TRACE(path);
    Rules rules(ReadFile(path), NativeMode::kAlways, kAllWidths[count++ % kAllWidths.size()]);
    EXPECT_GT(Compare(rules, 100), 0.9);
    ExpectAllCompiled(rules);
  }
  EXPECT_GT(count, 50);
}

TEST(NativeCode, PlaysGamesInOrdinaryPython) {
  for (const char* name : {"capture-go", "chopsticks", "hackenbush", "whist-ending"}) {
    SCOPED_TRACE(name);
    Rules rules(ReadFile(Data() / "python" / (std::string(name) + ".game")), NativeMode::kAlways);
    EXPECT_GT(Compare(rules, 100), 0.9);
    ExpectAllCompiled(rules);
  }
}

// A game that offers each of `expressions` as a label, with a and b from each pair of `values`.
std::string OnPairs(std::string_view values, std::span<const std::string_view> expressions) {
  std::string source = fmt::format(
      "VALUES = {}\nN = len(VALUES)\n"
      "class State:\n op: range(-1, 99) = -1\n i: range(N) = 0\n j: range(N) = 0\n"
      "def moves(s):\n if s.op < 0:\n"
      "  if s.j == 0 and s.i + 1 < N: yield move('i', i=s.i + 1)\n"
      "  if s.j + 1 < N: yield move('j', j=s.j + 1)\n"
      "  for op in range({}): yield move(op, op=op)\n"
      "  return\n"
      " a, b = VALUES[s.i], VALUES[s.j]\n",
      values, expressions.size());
  for (size_t i = 0; i < expressions.size(); ++i) {
    source += fmt::format(" if s.op == {}: text = str(({}))\n", i, expressions[i]);
  }
  return source + " yield move([ord(c) for c in text[:150]])\n";
}

// Errors and overflows are the interpreter's, but the rest must not be.
void CompareAtAllWidths(const std::string& source, double least_share, size_t count = 100'000) {
  for (const Widths widths : kAllWidths) {
    SCOPED_TRACE(widths.int_bits);
    Rules rules(source, NativeMode::kNever, widths);
    EXPECT_GT(Compare(rules, count), least_share);
  }
}

TEST(NativeCode, Arithmetic) {
  const auto expressions = std::to_array<std::string_view>(
      {"a + b", "a - b", "a * b", "a // b", "a % b", "a & b, a | b, a ^ b", "a << min(b, 200)",
       "a >> b", "a ** min(b, 130)", "a < b, a == b, not a",
       "a.bit_length(), a.bit_count(), a // 4, a % 8", "(a + b) * 2 // 5",
       "len(range(a, b)), len(range(a, b, -3))", "range(a, 70, 7)[b]",
       "b in range(a, 70, 3), b in range(9, -70, a)", "isqrt(a)"});
  CompareAtAllWidths(
      OnPairs("[0, 1, -1, 2, -7, 3, 63, 64, 2**31, 2**52 - 1, 2**62 - 1, -2**62, 2**62,"
              " -2**63, 2**64, 2**127 - 1, -2**127]",
              expressions),
      0.3);
}

TEST(NativeCode, ComparesBoolsWithLiterals) {
  const auto expressions = std::to_array<std::string_view>(
      {"(a < b) == False, (a < b) != False, False == (a < b)", "(a < b) == True, True != (a < b)",
       "(a < b) > False, (a < b) < True, False >= (a < b)", "(a < b) == (b < 1)",
       "[a < b, b < 1][a] == False"});
  CompareAtAllWidths(OnPairs("[0, 1]", expressions), 0.99);
}

TEST(NativeCode, Lists) {
  const auto expressions = std::to_array<std::string_view>(
      {"a + b, a < b, a == b", "a[b[0]]", "put(a, b[0], 9)", "a[b[0]:], a[:b[0]], a[b[0]:b[-1]]",
       "a[::b[0]]", "sorted(a + b), sorted(a, reverse=True)", "b[0] in a, a.count(b[0])",
       "a.index(b[0])", "[x * 2 for x in a * 3], tuple(b)", "[x + y for x, y in [a]]",
       "a and b, min(a, default=None) or 5", "list(zip(a, b))"});
  CompareAtAllWidths(
      OnPairs("[[], [0], [-1, 2], [2, -3], [3, 1, 3, -9], [1, 2**70, 0], [-5] + list(range(70))]",
              expressions),
      0.4);
}

TEST(NativeCode, ListsWhoseItemsDependOnTests) {
  const auto expressions = std::to_array<std::string_view>(
      {"sum(x * y for x, y in [(u, v) for u, v in ((a, b), (b, a), (a - 1, 2)) if u > v])",
       "[(i, x + 1) for i, x in enumerate([u for u in (a, b, 2, a + b) if u % 2])]",
       "len([u for u in (a, b, 3) if u]), [u for u in (a, b, 3) if u > 0][0]",
       "[x - y for x in [u for u in (a, 1) if u != b] for y in [v for v in (b, 2) if v > x]]",
       "sorted([u for u in (a, b, 1) if u != 2] + [5]), 1 in [u for u in (a, b) if u < 2]",
       "next((x for x in [u for u in (a, b, 7) if u > 1] if x != 3), None)"});
  CompareAtAllWidths(OnPairs("[0, 1, 2, 3, -1]", expressions), 0.99);
}

TEST(NativeCode, Sets) {
  const auto expressions = std::to_array<std::string_view>(
      {"a | b, a & b, a - b, a ^ b", "a <= b, a < b, a == b, not a", "len(a), list(a), sum(b)",
       "[x + d in a for x in b for d in (-1, 0, 64)]", "{x + 1 for x in a}", "a | {len(b) * 21}",
       "None in a"});
  CompareAtAllWidths(
      OnPairs("[set(), {0}, {1, 5}, {0, 1, 62}, {63}, {5, 64, 255}, {256}, {-1, 5}]", expressions),
      0.2);
}

TEST(NativeCode, Fields) {
  const std::vector<std::pair<std::string, std::string>> kinds = {
      {"bool", "[0, 1, 2, -1]"},
      {"int", "[0, -1, 1, 2**57, 2**58, 2**62 - 1, -2**62, 2**62, -2**64, 2**200]"},
      {"range(7, 8)", "[7, 8]"},
      {"range(-3, 5)", "[-3, 4, 5, -4]"},
      {"range(2**63)", "[0, 2**63 - 1, 2**63, -1]"},
      {"range(-5, 2**100)", "[-5, 2**100 - 1, 2**100, -6]"},
      {"range(2**200)", "[0, 2**199, -1]"},
      {"set[range(2, 63)]", "[set(), {2, 62}, {1}, {63}]"},
      {"set[range(1, 130)]", "[{1, 63, 129}, {5}, {130}, {0}]"},
      {"set[int]", "[{3}, set(), {62, 200}, {-5}]"},
      {"list[bool, 70]", "[[1, 0], [], [1] * 70, [2], [0] * 71]"},
      {"list[range(-1, 4), 30]", "[[3, -1, 0], [], [3] * 30, [4], [0] * 29 + [-2], [2**70]]"},
      {"list[range(3), 3]", "[[2, 0, 1], [2], [0] * 4]"},
      {"list[range(1, 4)]", "[[1, 3] * 40, [2], [], [0]]"},
      {"list[int, 2]", "[[-1, 5], [], [2**64], [1, 2, 3]]"},
  };
  for (const auto& [type, values] : kinds) {
    SCOPED_TRACE(type);
    const bool is_list = type.starts_with("list");
    Rules rules(
        fmt::format(
            "VALUES = {1}\n"
            "class State:\n a: range(2**55) = 0\n x: {0} = VALUES[0]\n k: range(99) = 0\n"
            "def moves(s):\n"
            " yield move('again', a=s.k, again=True, points=s.k)\n"
            " if s.k + 1 < len(VALUES): yield move('on', k=s.k + 1)\n"
            " if s.a: yield move('set', x=VALUES[s.k])\n{2}"
            "def canonical(s): return State(x=s.x, k=s.a)",
            type, values,
            is_list ? " if s.x: yield move('put', x=put(s.x, -1, s.x[0] + (s.k == 1)))\n" : ""),
        NativeMode::kAlways);
    EXPECT_GT(Compare(rules, 150), 0.1);
  }
}

// Each field comes to be given a value of another shape, which native code must notice.
TEST(NativeCode, BoardsOfTheUsualShape) {
  struct Board {
    const char* field;
    const char* usual;
    const char* other;
  };
  for (const auto& [field, usual, other] : std::to_array<Board>(
           {{"list[int] = [0] * 5", "put(b, i, 1 + s.turn)", "put(b, i, 4)"},
            {"list[int] = [0] * 40", "b[:i] + [1] + b[i + 1:]", "b[1:]"},
            {"list[bool] = [False] * 5", "put(b, i, True)", "b + [True]"},
            {"tuple = (0,) * 5", "b[:i] + (3,) + b[i + 1:]", "list(b)"},
            {"tuple = (0,) * 5", "tuple(put(b, i, 2))", "put(b, i, 2)"},
            {"str = '.' * 5", "b[:i] + 'XO'[s.turn] + b[i + 1:]", "b[:i] + chr(233) + b[i + 1:]"},
            {"str = '.' * 40", "b[1:i + 1] + 'XO' + b[i + 2:]", "b[:i] + 'XX' + b[i:]"}})) {
    SCOPED_TRACE(usual);
    Rules rules(fmt::format(R"(
class State:
    left: range(9) = 5
    board: {}
    n: int = 0
def result(s):
    b = s.board
    if b[0] == b[1] and b[1] == b[2] == b[3] and s.n > 2 or b[4] == b[3 - s.turn] == b[0] and s.n > 4:
        return LOSS
def moves(s):
    b = s.board
    for i in range(4 * (s.left > 0)):
        yield move(i, board={}, left=s.left - 1, n=s.n + i)
        if s.left == 2 and i == s.n:
            yield move(-1, board={}, left=1)
)",
                            field, usual, other));
    EXPECT_TRUE(rules.game.layout().keeps_usual_shapes());
    const double alone = Compare(rules, 2000);
    EXPECT_GT(alone, 0.5);
    EXPECT_LT(alone, 1);
    EXPECT_FALSE(rules.game.layout().keeps_usual_shapes());
  }
}

TEST(NativeCode, ControlAndStoredMoves) {
  const std::string helpers =
      "def walk(n):\n if n:\n  yield from walk(n - 1)\n  yield {n}, n\n  yield from walk(n // 2)\n"
      "def depth(n): return 0 if n <= 0 else 1 + depth(n - 1)\n"
      "def maybe(n):\n if n % 2: return n\n"
      "def both(s):\n yield move('a', n=s.n + 1)\n if s.n % 3: yield move(('b', 1), row=[s.n % "
      "4])\n"
      "def moves(s):\n if s.n > 12: return\n yield from both(s)\n"
      " if s.n != 11: late = s.n\n"
      " yield move((maybe(s.n) or -1, late, depth(50_000 if s.n == 5 else s.n)), used={s.n % 5})\n"
      " yield move(sum(len(a) + b for a, b in walk(s.n)), row=[])\n"
      " if s.n == 7: yield move(len([len([i] * 999) for i in range(3000)]) + 10**6)\n";
  for (const char* sum : {"", "start = [State()]"})
    CompareAtAllWidths(kState + helpers + sum, 0.5, 60);
}

TEST(NativeCode, Labels) {
  Rules rules(
      InMoves("if s.n == 3:\n"
              "  for n in range(4, 16): yield move(n, n=n)\n"
              " if s.n == 4: yield from [move((1, 2)), move('1:2')]\n"
              " if s.n == 5: yield from [move('x'), move('y'), move(chr(120))]\n"
              " if s.n == 6: yield from [move(2**70), move(str(2**70))]\n"
              " if s.n == 7: yield move('a\\tb')\n"
              " if s.n == 12: yield move('')\n"
              " if s.n == 13: yield move(s.row[:0])\n"
              " if s.n == 8:\n  for i in range(900): yield move(i * 4096 % 3_000_320)\n"
              " if s.n == 9:\n  for i in range(900): yield move(i * 4096 % (899 * 4096))\n"
              " if s.n == 10: yield from [move('01'), move(1), move([1, 0]), move(('a', 1))]\n"
              " if s.n == 11:\n  yield move('x')\n  yield move(('x',))\n"),
      NativeMode::kAlways);
  EXPECT_GT(Compare(rules, 100), 0.3);
}

TEST(NativeCode, LabelsThatAreAllInts) {
  Rules rules(InMoves("if s.n == 3: yield from [move(-n, n=n) for n in range(4, 70)]\n"
                      " yield from [move(s.n), move(s.n + 64), move(2**70)]\n"
                      " if s.n == 63 or s.n == 64: yield move(s.n)"),
              NativeMode::kAlways);
  EXPECT_GT(Compare(rules, 100), 0.5);
}

TEST(NativeCode, WidensUntilItNoLongerBailsOut) {
  Rules rules(InMoves("yield move(len({s.n.bit_length()}), n=s.n * 3)"), NativeMode::kAlways);
  EXPECT_GT(Compare(rules, 300), 0.98);
  EXPECT_EQ(rules.code.version()->widths.int_bits, Widths::kAny);
  EXPECT_EQ(rules.code.version()->widths.set_bits, Widths::kAny);
}

TEST(NativeCode, TakesOverOnceTheRulesHaveRunForAWhile) {
  Rules rules(AtTop(""), NativeMode::kAuto);
  const Position start = rules.Start();
  EXPECT_FALSE(rules.Native().Ending(start));
  EXPECT_EQ(rules.code.version(), nullptr);
  const auto run_until_native = [&] {
    rules::NativeReferee referee = rules.Native();
    for (size_t calls = 0; referee.interpreted_calls() == calls; ++calls)
      EXPECT_FALSE(referee.Ending(start));
  };
  const std::jthread other(run_until_native);
  run_until_native();
  EXPECT_NE(rules.code.version(), nullptr);
}

TEST(NativeCode, MayBeAbandonedWhileItIsCompiled) {
  std::stop_source cancel;
  Rules rules(ReadFile(Data() / "games/fill-and-fit-strips.game"), NativeMode::kAuto, {},
              {.cancel = cancel.get_token()});
  cancel.request_stop();
  EXPECT_TRUE(Fails([&] { rules.code.Await(rules.budget); }, Reason::kCancelled));
}

TEST(NativeCode, StopsWhenCancelled) {
  for (const char* endless : {"while True: pass", "x = f(80)", "while True: x = [s.n] * 9"}) {
    std::stop_source cancel;
    Rules rules("def f(n): return n and f(n - 1) ^ f(n - 1)\n" +
                    InMoves(std::string("yield move(1)\n ") + endless),
                NativeMode::kAlways, {}, {.cancel = cancel.get_token()});
    const Position start = rules.Start();
    const auto visit = [&](const MoveView& /*move*/) { return cancel.request_stop(); };
    EXPECT_TRUE(Fails([&] { rules.Native().Moves(start, visit); }, Reason::kCancelled)) << endless;
  }
}

TEST(NativeCode, LetsTheVisitorThrow) {
  Rules rules(AtTop(""));
  rules::NativeReferee referee = rules.Native();
  int visits = 0;
  const auto visit = [&](const MoveView& /*move*/) -> bool {
    throw Error(Reason::kOutOfMemory, std::to_string(++visits));
  };
  EXPECT_TRUE(Fails([&] { referee.Moves(rules.Start(), visit); }, Reason::kOutOfMemory, {"1"}));
  EXPECT_FALSE(referee.Ending(rules.Start()));
  EXPECT_EQ(referee.interpreted_calls(), 0);
}

TEST(NativeCode, LeavesAHugeFunctionToTheInterpreter) {
  std::string result = "def result(s):\n";
  for (int i = 4; i < 5000; ++i) result += fmt::format(" if s.n == {}: return WIN\n", i);
  Rules rules(AtTop(result));
  EXPECT_NE(rules.code.version()->code.function(rules::Entry::kMoves), nullptr);
  EXPECT_EQ(rules.code.version()->code.function(rules::Entry::kResult), nullptr);
  EXPECT_EQ(Compare(rules, 10), 0);
}

TEST(NativeCode, IsChargedUntilItsGameEnds) {
  Rules rules(AtTop(""), NativeMode::kAuto);
  const size_t before = rules.budget.memory_used();
  {
    rules::NativeCode code(rules.game.bound_rules(), NativeMode::kAlways, rules.budget);
    code.Await(rules.budget);
    EXPECT_GT(rules.budget.memory_used(), before + 100'000);
  }
  EXPECT_EQ(rules.budget.memory_used(), before);
}

}  // namespace
}  // namespace zermelo::testing
