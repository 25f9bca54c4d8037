// Where the rules differ from Python, an error says so.

#include <gtest/gtest.h>

#include "tests/core/rules/mistakes.h"

namespace zermelo::testing {
namespace {

// A game that runs `statement` once two moves have been made.
std::string Later(const std::string& statement) {
  return "\nclass State:\n n: int = 3\n x = {'a': [1]}\n used: set[range(5)] = set()\n"
         "def moves(s):\n if s.n > 1: yield move(s.n, n=s.n - 1)\n else:\n  " +
         statement;
}

void ExpectRefusedLater(std::initializer_list<Mistake> mistakes) {
  ExpectRefused(mistakes, Reason::kBadRules,
                "position: n=1 x={'a': [1]} used=set() turn=0\nreached by the moves: 3,2");
}

TEST(RulesDifferences, WhatIsMissingIsRefusedByName) {
  ExpectRefused({
      {AtTop("try: pass\nexcept ValueError: pass\n$finally: pass"), "there is no finally"},
      {AtTop("$with x: pass"), "there is no with"},
      {AtTop("$async def f(): pass\nf()"), "there is no async"},
      {AtTop("def f(): $await f()\nf()"), "there is no await"},
      {AtTop("def f():\n x = $yield 1\ny = list(f())"), "yield has no value"},
      {AtTop("x = $b'a'"), "there are no bytes"},
      {AtTop("class A: pass\nclass B: pass\nclass $C(A, B): pass"), "only one base"},
      {AtTop("class $A(list): pass"), "keep the list in an attribute"},
      {AtTop("def f():\n $class A: pass\nf()"), "define classes at the top level"},
      {AtTop("class $A:\n def __getattr__(a, name): pass"), "__getattr__ is not supported"},
      {AtTop("class $A:\n def __new__(a): pass"), "__new__ is not supported"},
      {AtTop("class A:\n def __iter__(a): return a\n def __next__(a): return 1\nx = $list(A())"),
       "make __iter__ yield"},
      {AtTop("from collections import $OrderedDict"), "use a dict"},
      {AtTop("from collections import deque\nx = $deque([], maxlen=2)"), "call popleft"},
      {AtTop("x = $eval('1')"), "there is no eval"},
      {AtTop("x = $id(1)"), "there is no id"},
      {AtTop("x = $input()"), "use param("},
      {AtTop("x = $open('a')"), "rules can only compute"},
      {AtTop("import $os"), "rules can only compute"},
      {AtTop("import numpy\nx = $numpy.zeros(3)"), "use lists"},
  });
}

TEST(RulesDifferences, NothingIsLeftToChance) {
  const std::string import = "from random import *\n";
  ExpectRefused({
      {AtTop(import + "x = $randint(1, 6)"), "give a seed"},
      {AtTop(import + "seed(1)\nseed()\nx = $random()"), "give a seed"},
      {AtTop(import + "x = Random().$random()"), "give a seed"},
      {AtTop(import + "x = $Random('a')"), "a seed must be an int"},
      {AtTop("from random import $SystemRandom"), "games of chance"},
  });
  ExpectRefusedLater({
      {import + "seed(1)" + Later("yield move($randint(1, 6))"), "games of chance"},
      {import + Later("$seed(1)"), "games of chance"},
      {import + "rng = Random(1)" + Later("yield move(rng.$randint(1, 6))"), "games of chance"},
  });
}

TEST(RulesDifferences, AFlagIsAtMost62Bits) {
  ExpectRefused({{AtTop("from enum import Flag\nclass $A(Flag):\n B = 2**62"), "2**62 - 1"}});
}

TEST(RulesDifferences, WhatPlayNeverUsesIsNotRefused) {
  EXPECT_NO_THROW(SolveRules(AtTop(
      "import numpy, os\ndef main(): os.system(input())\nif __name__ == '__main__': main()")));
}

TEST(RulesDifferences, AChangeThatCanBeSeenInTheTextIsRefusedThere) {
  ExpectRefused({
      {InMoves("s.$n -= 1"), "move(label, n=...)"},
      {InMoves("s.$row.append(1)\n yield move(1)"), "list(s.row)"},
      {"def f(t): t.$n = 1" + InMoves("f(s)\n yield move(1)"), "move(label, n=...)"},
      {"count = 0" + InMoves("$count += 1\n yield move(1)"), "make it a field"},
      {AtTop("t = tuple([1])\nt$[0] = 2"), "a tuple cannot be changed"},
      {AtTop("x = 'a'\nx$[0] = 'b'"), "a string cannot be changed"},
      {AtTop("x = frozenset()\nx.$add(1)"), "a frozenset cannot be changed"},
  });
}

TEST(RulesDifferences, TopLevelValuesAreReadOnlyInPlay) {
  ExpectRefusedLater({
      {"memo = {}" + Later("memo$[s.n] = 1"), "for a memo put @cache on the function"},
      {"memo = {}" + Later("memo.$setdefault(s.n, 1)"), "@cache"},
      {"memo = [0]" + Later("memo$[0] = 1"), "@cache"},
      {"def f(n, memo={}): memo$[n] = 1" + Later("f(s.n)"), "@cache"},
      {"seen = []" + Later("seen.$append(1)"), "this list is a top-level value"},
      {"t = [[0]]" + Later("r = t[0]\n  r.$pop()"), "this list is a top-level value"},
      {"seen = set()" + Later("seen.$add(1)"), "this set is a top-level value"},
      {"SEEN = {2}\ndef visit(seen): seen $|= {1}" + Later("visit(SEEN)"), "top-level value"},
      {"from collections import deque\nq = deque([1])" + Later("q.$popleft()"), "this deque is"},
      {"class A: pass\na = A()" + Later("a.$k = 1"), "this object is a top-level value"},
      {"class A: k = 0" + Later("A.$k = 1"), "the class A is read-only"},
      {"k = 0\ndef f():\n global k\n $k += 1" + Later("f()"), "make it a field"},
      {"def make(k):\n def f():\n  nonlocal k\n  $k += 1\n return f\nf = make(0)" + Later("f()"),
       "belongs to the top level"},
      {"g = (i for i in range(3))" + Later("x = $list(g)"), "write list(...) around it"},
  });
}

TEST(RulesDifferences, FieldsAndCachedResultsAreReadOnly) {
  ExpectRefused({{InMoves("r = s.row\n r$[0] = 1\n yield move(1)"), "made with list(...)"}});
  ExpectRefusedLater({
      {Later("s.x$['b'] = 2"), "made with dict(...) or deepcopy(...)"},
      {Later("s.x['a'].$append(2)"), "made with list(...) or deepcopy(...)"},
      {Later("s.used.$add(1)"), "made with set(...)"},
      {"def visit(seen): seen $|= {1}" + Later("visit(s.used)"), "made with set(...)"},
      {"from functools import cache\n@cache\ndef f(n): return [n]" + Later("f(s.n).$append(1)"),
       "a cached result"},
  });
}

TEST(RulesDifferences, NoFieldOrScoreHoldsAFloat) {
  ExpectRefusedLater({
      {Later("yield move(1, $n=s.n / 2)"), "'n' must be an int, not float; write // or int(...)"},
      {Later("yield move(1, $used={0.5})"), "each member of the field 'used' must be an int"},
      {Later("$yield move(1, x=(1, [0.5]))"), "'x' cannot hold the float 0.5"},
      {Later("$yield move(1, x={'a': 1.0})"), "'x' cannot hold the float 1.0"},
      {Later("yield move(1, $points=s.n / 2)"), "points must be an int, not float"},
      {"def $stuck(s): return s.n / 2" + Later("pass"), "a score must be an int, not float"},
      {"def stuck(s): return $score(s.n / 2, 0)" + Later("pass"), "a score must be an int"},
  });
  ExpectRefused({{WithField("$n = 0.5"), "cannot hold the float 0.5"}});
}

TEST(RulesDifferences, NoFieldHoldsWhatHasAnIdentity) {
  ExpectRefusedLater({
      {Later("$yield move(1, x=len)"), "cannot hold a function"},
      {Later("$yield move(1, x=[lambda: 1])"), "cannot hold a function"},
      {Later("$yield move(1, x=[(i for i in [1])])"), "cannot hold a generator"},
      {"class A: pass" + Later("$yield move(1, x=A())"), "make A a @dataclass"},
  });
  ExpectRefused({{"class State:\n a = (1,)\n b = (1,)\ndef moves(s): yield move(s.a $is s.b)",
                  "compare with =="}});
}

std::string Tried(const std::string& value) {
  return Later("try: x = " + value + "\n  except Exception: pass");
}

TEST(RulesDifferences, OnlyEverydayErrorsCanBeCaught) {
  for (const char* caught : {"[][s.n]", "s.x['b']", "int('x')", "s.n // 0", "next(iter([]))"}) {
    EXPECT_NO_THROW(SolveRules(Tried(caught))) << caught;
  }
  ExpectRefusedLater({
      {Tried("s.n $+ 'a'"), "cannot combine int and str"},
      {Tried("$len(s.n)"), "int has no length"},
      {Tried("s.x['a'] $== (1,)"), "never equals a tuple"},
      {Tried("s.x['a'].$pop()"), "read-only"},
  });
  ExpectRefused({{Tried("2$**2**20"), "1048576 bits"},
                 {"def f(): return $f()" + Tried("f()"), "100000 deep"}},
                Reason::kLimitPassed);
}

TEST(RulesDifferences, WhatPythonWouldRaiseEndsTheRunWhereItHappens) {
  ExpectRefusedLater({
      {Later("$raise ValueError(f'not {s.n}')"), "not 1"},
      {Later("try: x = s.x$['b']\n  except IndexError: pass"), "the dict has no key 'b'"},
      {Later("x = ${[s.n]: 2}"), "list cannot be hashed"},
      {Later("x = $next(iter([]))"), "give it a default"},
      {Later("x = list($zip([1], [2, 3], strict=True))"), "differ in length"},
      {Later("x = [lambda a: a]$[0](1, 2)"), "at most 1 argument, but is given 2"},
      {Later("x = sorted([1, 0], key=lambda k: 1 $// k)"), "division by zero"},
      {"class A:\n def __init__(a): a.size = 1" + Later("x = A().$sise"), "did you mean size?"},
      {"class A:\n def __eq__(a, b): return 1 $// 0" + Later("x = [A()] == [A()]"), "by zero"},
  });
}

}  // namespace
}  // namespace zermelo::testing
