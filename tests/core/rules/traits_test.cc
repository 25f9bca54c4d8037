#include <gtest/gtest.h>

#include "core/rules/compile.h"
#include "tests/core/rules/passes.h"

namespace zermelo::rules {
namespace {

Traits TraitsOfCode(const std::string& code) {
  Budget budget;
  const Module file("my.game", SmallGame(code), Reason::kBadRules);
  return CompileGame(file, budget)->traits;
}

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
       }) {
    EXPECT_EQ(TraitsOfCode(code).last_move_wins, wins) << code;
  }
}

}  // namespace
}  // namespace zermelo::rules
