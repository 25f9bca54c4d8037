#include <gtest/gtest.h>

#include "tests/core/rules/mistakes.h"

namespace zermelo::testing {
namespace {

TEST(RulesErrors, SlipsThatPythonWouldAccept) {
  ExpectRefused({
      {AtTop("x = 10$^6"), "write **"},
      {AtTop("n = 3\nx = 2 $^ n"), "write **"},
      {AtTop("n = 3\nx = n$^2"), "write **"},
      {AtTop("x = [1,$000]"), "write 1000"},
      {AtTop("import $secrets"), "games of chance are not supported"},
      {AtTop("x = $randint(1, 6)"), "write from random import randint"},
      {AtTop("x = $random.randint(1, 6)"), "write import random"},
      {AtTop("x = [1] $== (1,)"), "never equals a tuple"},
      {AtTop("x = sorted([1]) $in [(1,)]"), "never equals a tuple"},
      {AtTop("def same(a, b): return a $== b\nx = same([[1]], [tuple([1])])"),
       "never equals a tuple"},
      {AtTop("x = 1\nif x == 1 or $2: pass"), "in (a, b)"},
      {"ROW = {3, 3}\n" + WithField("n: int = 1\n row: list[int] = $ROW"), "square brackets"},
      {AtTop("if $WIN: pass"), "always true"},
      {AtTop("def result(s): return WIN if s.turn $== 2 else None"), "1 for the second"},
      {AtTop("def $result(s): return 0"), "never returns None"},
      {AtTop("def $result(s):\n if s.turn: return WIN\n return DRAW"), "never returns None"},
  });
}

TEST(RulesErrors, WhatOnlyLooksLikeASlipIsAccepted) {
  EXPECT_NO_THROW(
      SolveRules(AtTop("x = 1\nassert (x ^ 3, x^1, x ^ 0b10, x % 2 ^ x) == (2, 0, 3, 0)")));
  EXPECT_NO_THROW(
      SolveRules(AtTop("def more(seen):\n seen |= {1}\n return seen\nassert more(set())")));
  EXPECT_NO_THROW(SolveRules(
      WithField("n: int = 1\n row: list[int] = {3, 1, 1}\nassert State().row == [3, 1, 1]")));
}

TEST(RulesErrors, BadSyntax) {
  ExpectRefused({
      {AtTop("if 1$\n pass"), "expected ':'"},
      {AtTop("if 1 $= 1: pass"), "write == to compare"},
      {AtTop("if 1: pass\n$else if 2: pass"), "write elif"},
      {AtTop("if 1:\n$pass"), "an indented block"},
      {AtTop("if 1:\n    x = 1\n  $y = 2"), "indentation matches no line"},
      {AtTop("if 1:\n        x = 1\n  $y = 2"), "with spaces or with tabs"},
      {AtTop("  $x = 1"), "no block starts above it"},
      {AtTop("x = $[1, 2"), "'[' is never closed"},
      {AtTop("x = (1$]"), "does not match the open '('"},
      {AtTop("x = [1 $2]"), "expected ',' or ']'"},
      {AtTop("x = $'abc"), "string is never closed"},
      {AtTop("x = f'${1'"), "'{' is never closed"},
      {AtTop("x = '$\\xZZ'"), "names no character"},
      {AtTop("x = $2n"), "write * to multiply"},
      {AtTop("x = $007"), "cannot start with 0"},
      {AtTop("x = $\u201ca\u201d"), "U+201C"},
      {AtTop("x = 0\nx$++"), "write += 1"},
      {AtTop("$// a comment"), "start a comment with #"},
      {AtTop("x = 1 $&& 2"), "write and"},
      {AtTop("x = 1 $? 2 : 3"), "x if condition else y"},
      {AtTop("try: pass\n$x = 1"), "expected except"},
      {AtTop("$break"), "outside any loop"},
      {AtTop("$return 1"), "outside any function"},
      {AtTop("$assert (1 > 2, 'why')"), "drop the outer brackets"},
      {AtTop("$1 = 2"), "only a name, an item, a slice or an attribute"},
  });
}

TEST(RulesErrors, Names) {
  ExpectRefused({
      {AtTop("x = $isprime(3)"), "did you mean is_prime?"},
      {AtTop("x = $true"), "did you mean True?"},
      {AtTop("height = 1\nx = $heigth"), "did you mean height?"},
      {AtTop("x = $y\ny = 1"), "define it higher up"},
      {AtTop("x = 1\ny = $x(2)"), "a value, not a function"},
      {AtTop("def f(): pass\ndef $f(): pass"), "defined twice"},
      {AtTop("def f(x): pass\n$f()"), "needs its argument 'x'"},
      {AtTop("def f(x): pass\n$f(1, 2)"), "at most 1 argument, but is given 2"},
      {AtTop("def f(size): pass\nf($sise=1)"), "did you mean size?"},
      {InMoves("yield move(1, n=$n - 1)"), "write s.n"},
      {InMoves("yield move(1, $rwo=[])"), "did you mean row?"},
      {InMoves("yield move(s.$heap)"), "it has n, row and used"},
      {InMoves("yield $move(1, again=True, turn=1)"), "keep one"},
      {AtTop("x = [1].$apend(1)"), "did you mean append?"},
      {AtTop("x = [1].$count()"), "list.count needs its argument"},
      {AtTop("try: pass\nexcept $Oops: pass"), "the name of an exception"},
  });
}

TEST(RulesErrors, Types) {
  ExpectRefused({
      {AtTop("$for x in 10: pass"), "range(n)"},
      {AtTop("x = 'a' $+ 1"), "str(...)"},
      {AtTop("x = {1} $+ {2}"), "s | {x}"},
      {AtTop("x = 1 $< 'a'"), "int cannot be compared with str"},
      {AtTop("x = $sorted([1, 'a'])"), "str cannot be compared with int"},
      {AtTop("x = $digits('12')"), "the argument of digits must be an int, not str"},
      {AtTop("x = ''.$join([1])"), "str(x) for x in"},
      {AtTop("x = $len(i for i in [1])"), "a generator has no length"},
      {InMoves("g = reversed(s.row)\n yield move(g$[0])"), "convert it with list(...)"},
      {AtTop("$a, b = 1, 2, 3"), "cannot be unpacked into 2 names"},
      {InMoves("yield move(1, $n='a')"), "the field 'n' must be an int, not str"},
      {InMoves("if s.turn $== FIRST: yield move(1)"), "write s.turn == 0"},
      {AtTop("a = [1]\n$a = a.append(3)"), "gives None"},
      {InMoves("$yield s.n"), "moves must yield move("},
  });
}

TEST(RulesErrors, WhatAFileDefines) {
  ExpectRefused({
      {"$x = 1", "need a class State"},
      {std::string(kState) + "def $move_s(s): pass", "a function named moves; is this it?"},
      {AtTop("k = $param('a').lower()"), "the whole right-hand side"},
      {WithField("$n: range(0, 9, 2) = 2"), "no step"},
      {WithField("$points: int = 0"), "reserved"},
      {WithField("n: int = 1\n $n: int = 2"), "two fields"},
      {WithField("n: int = 1\n m: int = $n"), "cannot use the field 'n'"},
      {AtTop("$n = param(3)"), "also a field"},
      {AtTop("k = 1 + $param(3)"), "only at the top level"},
      {AtTop("def $show(s): return 1"), "must be a string"},
      {AtTop("def $canonical(s): return s.n"), "must be a State"},
      {AtTop("def $result(): return WIN"), "write def result(s)"},
      {AtTop("def result(s): return None if s.n else 1\ndef $stuck(s): return WIN"),
       "one or the other"},
  });
}

TEST(RulesErrors, SlipsThatWouldMakeAnotherGame) {
  ExpectRefused({
      {InMoves("$move(1, n=0)\n yield move(2, n=0)"), "write yield in front"},
      {"def more(s): yield move(2)" + InMoves("$more(s)\n yield move(1)"), "write yield from"},
      {InMoves("$put(s.row, 0, 2)\n yield move(1)"), "items = put(items, ...)"},
      {AtTop("$stuck = WIN"), "write def stuck(s)"},
      {AtTop("def $reslt(s): return WIN"), "did you mean result?"},
      {AtTop("def $result(s): return s.n == 0"), "result returns a bool"},
      {AtTop("def result(s):\n if s.n == 0: return $True"), "result returns a bool"},
      {AtTop("def $result(s):\n if s.n < 2: return s.n == 0"), "result returns a bool"},
      {AtTop("def stuck(s): return $False"), "stuck returns a bool"},
      {AtTop("def result(s):\n if s.n == 0: $WIN"), "write return in front"},
      {"def more(s): yield move(2)" + InMoves("$yield more(s)"), "write yield from"},
  });
  EXPECT_EQ(
      SolveRules(
          AtTop("def stack(s): return WIN\ndef result(s): return stack(s) if s.n > 0 else None"))
          .verdict,
      Verdict{Winner::kFirst});
}

TEST(RulesErrors, LabelsThatCannotBeTyped) {
  ExpectRefused({
      {InMoves("$yield move('')"), "is empty"},
      {InMoves("$yield move(s.row[:0])"), "is empty"},
      {InMoves("$yield move('a\\tb')"), "U+0009"},
      {InMoves("$yield move((1, 'a\\n'))"), "U+000A"},
      {InMoves("$yield move('a\\0')"), "U+0000"},
      {InMoves("$yield move('a\\u00a0b')"), "U+00A0"},
  });
  EXPECT_EQ(SolveRules(InMoves("if s.n: yield move(('\\x1b', ''), n=0)")).line.moves.size(), 1);
}

TEST(RulesErrors, WhatASumMayNotUse) {
  const std::string sum = InMoves("if s.n: yield parts(1, State(n=0))\n");
  ExpectRefused({
      {sum + " yield move(2, $points=1)", "cannot use points="},
      {sum + " yield move(2, $again=True)", "cannot use again="},
      {sum + "def stuck(s): return WIN if $s.n else LOSS", "cannot look at a part"},
      {sum + " yield $parts(2, 5)", "each part must be a State"},
      {sum + " yield $parts(2, [State(n=0)])", "write * before"},
  });
}

TEST(RulesErrors, FailuresAtRunTime) {
  ExpectRefused({
      {InMoves("yield move(1 $% (s.n - 3))"), "division by zero"},
      {InMoves("yield move(s.row$[s.n])"), "the index 3 is out of range: the length is 1"},
      {InMoves("k = -s.n\n yield move(2 $** k)"), "is -3; for a fraction, write float(x) ** n"},
      {InMoves("yield move($min(s.used))"), "add default="},
      {InMoves("yield move(s.row.$index(3))"), "test with 'in' first"},
      {InMoves("yield move($int('x'))"), "'x' is not an integer"},
      {InMoves("yield move(f'${s.n:q}')"), "not a format for an integer"},
      {InMoves("$a, b = s.row\n yield move(a)"), "1 values cannot be unpacked into 2"},
      {InMoves("if s.n > 5: x = 1\n yield move($x)"), "used before it has a value"},
      {InMoves("x = None if s.n else 1\n yield move(x $+ 1)"), "is None"},
      {InMoves("$assert s.n < 3, f'{s.n} is odd'\n yield move(1)"), "3 is odd"},
      {InMoves("$yield move(1, turn=s.n)"), "the turn is 0 or 1"},
      {InMoves("$yield move(1, row=[4])"), "'row' cannot hold 4, which is outside range(0, 4)"},
      {InMoves("$yield move(1, row=s.row * 4)"), "'row' holds at most 3 items, but is given 4"},
      {InMoves("$yield move(1, used={2**70})"), "'used' cannot hold 1180591620717411303424"},
      {InMoves("yield move((1, 2), again=True)\n $yield move('1:2')"), "the label '1:2'"},
      {InMoves("for i in (1, 2, 2): $yield move(i)"), "the label '2'"},
      {InMoves("for i in (1, 5, 3, 5): $yield move(i)"), "the label '5'"},
      {InMoves("yield move('1')\n $yield move(1)"), "the label '1'"},
      {InMoves("yield move(1)\n $yield move([1])"), "the label '1'"},
      {AtTop("def $stuck(s): pass"), "stuck returned None"},
  });
  ExpectRefused({{AtTop("k = param(0)\n$assert k > 0, 'k is too small'"), "k is too small"},
                 {WithField("$n: int"), "needs a start value"},
                 {WithField("$n: range(3) = 3"), "cannot hold 3"}},
                Reason::kBadSetting);
}

TEST(RulesErrors, AFailureComesWithThePositionAndTheMoves) {
  const std::string countdown = "def moves(s):\n yield move(('to', s.n - 1), n=s.n - 1 + 0 // s.n)";
  for (const char* more : {"", "\ndef stuck(s): return 1", "\ndef canonical(s): return s"}) {
    EXPECT_TRUE(Fails([&] { SolveRules(kState + countdown + more); }, Reason::kBadRules,
                      {"position: n=0 row=[1] used=set() turn=1", "moves: to:2,to:1,to:0"}));
  }
  const std::string sum = InMoves("yield parts(6 // s.n, State(n=s.n - 1))");
  EXPECT_TRUE(Fails([&] { SolveRules(sum); }, Reason::kBadRules,
                    {"division by zero", "position: n=0 row=[1]", "moves: 2,3,6"}));
}

TEST(RulesErrors, ColumnsCountCharacters) {
  EXPECT_TRUE(Fails([] { SolveRules("\xef\xbb\xbf# \u265f\r\nif 1:\r\n\tx = '\u00e9' ? 2"); },
                    Reason::kBadRules,
                    {"my.game:3:10: ", "\n     x = '\u00e9' ? 2\n             ^"}));
  EXPECT_TRUE(
      Fails([] { SolveRules("# caf\xe9"); }, Reason::kBadRules, {"my.game:1:6: ", "UTF-8"}));
  EXPECT_TRUE(Fails([] { SolveRules(std::string("x = 1") + '\0'); }, Reason::kBadRules,
                    {"my.game:1:6: ", "NUL byte"}));
  EXPECT_TRUE(Fails([] { SolveRules("x = '\u65e5\u672c\u8a9e' ? 2"); }, Reason::kBadRules,
                    {"my.game:1:11: ", "\n" + std::string(4 + 13, ' ') + "^"}));
}

}  // namespace
}  // namespace zermelo::testing
