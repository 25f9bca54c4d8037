#include <gtest/gtest.h>

#include "core/rules/compile.h"
#include "tests/core/rules/passes.h"

namespace zermelo::rules {
namespace {

Traits TraitsOfFile(const std::string& source) {
  Budget budget;
  const Module file("my.game", source, Reason::kBadRules);
  return CompileGame(file, budget)->traits;
}

Traits TraitsOfCode(const std::string& code) { return TraitsOfFile(SmallGame(code)); }

TEST(DeriveTraits, TheTurnMattersHoweverPlayReachesIt) {
  for (const char* code : {
           "def stuck(s): return s.turn",
           "def f(s): return s.turn\ndef g(s): return f(s)\ndef stuck(s): return g(s)",
           "def stuck(s): return [s][0].turn",
           "def f(s): return State(n=s.turn)\ndef stuck(s): return f(s).n",
           "def f(s): return s if s.n else None\ndef stuck(s): return f(s).turn",
           "def canonical(s): return State(n=s.turn)",
           "BEST = SECOND\ndef stuck(s): return BEST",
           "def stuck(s): return int((s, 1) < (State(), 2))",
           "def stuck(s): return [State()].count(s)",
           "def stuck(s): return sorted([s, State()])[0].n",
           "def stuck(s): return len(f'{[s]}')",
       }) {
    EXPECT_TRUE(TraitsOfCode(code).turn_matters) << code;
  }
}

TEST(DeriveTraits, TheTurnMattersThroughClosuresAndUntypedStates) {
  for (const char* code : {
           "def stuck(s): return (lambda: s.turn)()",
           "def stuck(s):\n def f(): return s.turn\n return [f][0]()",
           "def stuck(s):\n g = (s.turn for i in [1])\n return next(g)",
           "RULES = {'a': lambda t: t.turn}\ndef stuck(s): return RULES['a'](s)",
           "RULES = [lambda: FIRST]\ndef stuck(s): return RULES[0]()",
           "def stuck(s): return {'a': s}['a'].turn",
           "def stuck(s): return [s, 1][0].turn",
           "def stuck(s): return getattr(s, 'tu' + 'rn')",
           "def stuck(s): return len({s, State()})",
           "class A:\n def __init__(a, s): a.s = s\ndef stuck(s): return A(s).s.turn",
           "from functools import *\n@cache\ndef f(s): return s.turn\ndef stuck(s): return f(s)",
           " def mover(self): return self.turn\ndef stuck(s): return s.mover()",
           " @property\n def mover(self): return self.turn\ndef stuck(s): return s.mover",
       }) {
    EXPECT_TRUE(TraitsOfCode(code).turn_matters) << code;
  }
}

TEST(DeriveTraits, TheTurnMattersIfAScoreOrAMoveNamesAPlayer) {
  const Traits scored = TraitsOfCode("def stuck(s): return score(s.n, 0)");
  EXPECT_TRUE(scored.turn_matters);
  EXPECT_TRUE(scored.scored);
  for (const char* code :
       {"def moves(s): yield move(1, turn=0)", "def moves(s): yield move(1, **{'turn': 0})",
        "def moves(s): return [(lambda: move(1, turn=0))()]"}) {
    EXPECT_TRUE(TraitsOfCode(code).turn_matters) << code;
    EXPECT_FALSE(TraitsOfCode(code).last_move_wins) << code;
  }
}

TEST(DeriveTraits, UntypedFieldsAndClosuresAloneLeaveAGameImpartial) {
  for (const char* body : {"for k in s.heaps: yield move(k, heaps={**s.heaps, k: 0})",
                           "h = s.heaps\n yield move(max(h, key=lambda k: h[k]), heaps={})"}) {
    const Traits traits =
        TraitsOfFile(std::string("class State:\n heaps = {'a': 1}\ndef moves(s):\n ") + body);
    EXPECT_FALSE(traits.turn_matters) << body;
    EXPECT_TRUE(traits.last_move_wins) << body;
  }
}

TEST(DeriveTraits, AStateMayBePassedAroundWithoutItsTurnMattering) {
  for (const char* code : {
           "def f(s): return s.n\ndef stuck(s): return f(s)",
           "def stuck(s):\n kept = [s]\n kept.append(s)\n return kept[1:][0].n",
           "def f(s): return (s, 1) if s.n else None\ndef stuck(s): return f(s)[1]",
           "def f(s): return s if s.n else None\ndef stuck(s): return int(f(s) is None)",
           "def f(s): return s.turn\ndef show(s): return str(f(s))",
           "def canonical(s): return min(s, State(n=-s.n))",
       }) {
    EXPECT_FALSE(TraitsOfCode(code).turn_matters) << code;
  }
}

TEST(DeriveTraits, TheLastMoveWinsUnlessAMoveMayGoAgain) {
  for (const auto& [code, wins] : {
           std::pair("def moves(s): yield move(1)", true),
           {"def moves(s): return [move(1), move(2)]", true},
           {"def moves(s): yield move(1, again=False)", true},
           {"def moves(s): yield move(1, again=True)", false},
           {"def moves(s): yield move(1, again=s.n)", false},
           {"def moves(s): return [move(1), move(2, again=s.n > 1)]", false},
           {"PAIR = 1, True\ndef moves(s): yield move(1, again=PAIR[1])", false},
           {"KEPT = move(1, again=True)\ndef moves(s): yield KEPT", false},
           {"def f(): return move(1, again=True)\ndef moves(s): yield f()", false},
           {"F = [lambda: move(1, again=True)]\ndef moves(s): yield F[0]()", false},
           {"def moves(s): yield move(1, **{'again': True})", false},
       }) {
    EXPECT_EQ(TraitsOfCode(code).last_move_wins, wins) << code;
  }
}

}  // namespace
}  // namespace zermelo::rules
