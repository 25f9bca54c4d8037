// Games with no end in sight, as a user of the client meets them.

#include <gmock/gmock.h>

#include "tests/e2e/process.h"

namespace zermelo::e2e {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

const std::string kWithCeiling = " games/put-or-take-with-ceiling.game ";
const std::string kLargeGame = " connect-four width=7 height=6 ";

TEST(Unbounded, TheOrderOfTheMovesDoesNotMatter) {
  const auto reversed = [](const std::string& game, const std::string& rest) {
    return RunScript(
               "file=$(mktemp --suffix=.game); trap 'rm $file' EXIT; "
               "{ sed 's/^def moves/def forward/' games/" +
               game +
               ".game; printf '\\ndef moves(s):\\n    yield from reversed(list(forward(s)))\\n'; "
               "} >$file; zermelo solve $file --json " +
               rest)
        .out;
  };
  EXPECT_THAT(reversed("beanstalk", "n=23 --fastest"), HasSubstr(R"("distance":15)"));
  EXPECT_THAT(reversed("put-or-take-unbounded", "n=11"), HasSubstr("WINNER_FIRST"));
  EXPECT_THAT(reversed("line-go", "n=5"), HasSubstr(R"("score":"0")"));
  EXPECT_THAT(reversed("tiny-awale", "ring=[3,1,0,2,2,1]"), HasSubstr(R"("score":"3")"));
}

std::string AskOf(const std::string& rules, const std::string& verb, const std::string& options) {
  return RunScript("file=$(mktemp --suffix=.game); trap 'rm $file' EXIT; cat >$file <<'END'" +
                   rules + "END\nzermelo " + verb + " $file --json --timeout 20s " + options)
      .out;
}

TEST(Unbounded, AShortProofIsFoundBeforePositionsGrowTooLarge) {
  constexpr const char* kSquares = R"(
class State:
    n = 3
def moves(s):
    if s.n > 0:
        yield move("square", n=s.n * s.n)
    if s.n == 3:
        yield move("short", n=-4)
    if s.n < 0:
        yield move("step", n=s.n + 1)
)";
  EXPECT_THAT(AskOf(kSquares, "solve", ""), HasSubstr("WINNER_FIRST"));
}

TEST(ScoredCycles, BestPlayGetsThePoints) {
  constexpr const char* kWait = R"(
class State:
    n: range(3) = 0
def moves(s):
    if s.n == 0:
        yield move("wait", n=1)
        yield move("cash", n=2, points=1)
    if s.n == 1:
        yield move("back", n=0)
        yield move("concede", n=2, points=-1)
)";
  EXPECT_THAT(AskOf(kWait, "solve", "--best-effort"), HasSubstr(R"("line":["cash"])"));
  EXPECT_THAT(AskOf(kWait, "lines", "--best"), AllOf(HasSubstr("cash"), Not(HasSubstr("back"))));
}

TEST(ScoredCycles, AMatchThatGoesRoundIsDecidedByTheTotals) {
  constexpr const char* kRing = R"(
class State:
    n: range(3) = 0
def moves(s):
    yield move("on", n=s.n % 2 + 1, points=1 if s.n == 0 else 0)
)";
  EXPECT_THAT(AskOf(kRing, "match", "--games 3"), HasSubstr(R"("first_wins":"3")"));
}

TEST(Unknown, IsNeverADrawInAnyVerb) {
  for (const char* verb : {"solve", "analyze", "tree", "tree --graph", "tree --strategy", "lines",
                           "lines --best", "match", "match --first random --second random", "sweep",
                           "census --depth 3", "tables build --data-dir $(mktemp -d)"}) {
    const Finished run =
        RunScript("zermelo " + std::string(verb) + kWithCeiling + "n=16 ceiling=15 --json");
    EXPECT_EQ(run.status, 3) << verb << run.err;
    EXPECT_THAT(run.out, Not(HasSubstr("DRAW"))) << verb;
    EXPECT_THAT(run.err, HasSubstr("UNKNOWN")) << verb;
  }
}

TEST(Unknown, LeavesOutOnlyWhatDependsOnIt) {
  const Finished analysis = RunScript("zermelo analyze" + kWithCeiling + "n=16 --json");
  EXPECT_EQ(analysis.status, 3);
  EXPECT_THAT(analysis.out,
              AllOf(testing::StartsWith(R"({"winner":"WINNER_FIRST")"),
                    testing::ContainsRegex(R"("move":"put","state":[^w]*"unknown":true)")));
  EXPECT_EQ(RunScript("zermelo solve" + kWithCeiling + "n=16").status, 0);
  EXPECT_EQ(RunScript("zermelo sweep" + kWithCeiling + "n=9..13 --format csv").out,
            "n,winner\n9,FIRST\n10,\n11,\n12,\n13,\n");
  EXPECT_THAT(RunScript("zermelo census" + kWithCeiling + "n=16 --values --json").out,
              HasSubstr(R"("won":"1","lost":"1","drawn":"0","unfollowed":"1","unknown":"1")"));
  EXPECT_THAT(RunScript("zermelo positions" + kWithCeiling + "n=16 --format csv").out,
              testing::EndsWith("16,0,n=16,FIRST\n0,1,n=0,FIRST\n32,1,n=32,\n"));
  EXPECT_THAT(
      RunScript("zermelo positions" + kWithCeiling + "n=16 --where 'winner == FIRST' --count").out,
      HasSubstr("2 positions where winner == FIRST (incomplete: 1 more unknown)"));
}

TEST(ScoredCycles, ATableGivesALineThatCollectsTheScore) {
  const std::string game = " games/tiny-awale.game ring=[3,1,0,2,2,1] --json --data-dir $d";
  const Finished run = RunScript("d=$(mktemp -d); trap 'rm -r $d' EXIT; zermelo tables build" +
                                 game + " >/dev/null; zermelo solve" + game);
  EXPECT_THAT(run.out, AllOf(HasSubstr(R"("score":"3")"), HasSubstr(R"("engine":"table")")));
}

TEST(BestEffort, GivesAMoveAndNoWinner) {
  for (const char* verb : {"solve", "analyze"}) {
    const Finished run = RunScript("zermelo " + std::string(verb) + kLargeGame +
                                   "--after 1,4,1,4,1 --best-effort --timeout 2s --json");
    EXPECT_EQ(run.status, 0) << run.err;
    EXPECT_THAT(run.out, AllOf(HasSubstr(R"("best_move":"1")"), HasSubstr(R"("proved":false)"),
                               Not(testing::StartsWith(R"({"winner")"))));
  }
  EXPECT_THAT(RunScript("zermelo solve nim --best-effort --json").out,
              AllOf(testing::StartsWith(R"({"winner")"), HasSubstr(R"("proved":true)")));
}

TEST(BestEffort, HoldsOutInALostGame) {
  EXPECT_THAT(RunScript("zermelo solve hundred pool=3 target=9 --after 1 --best-effort --json").out,
              HasSubstr(R"("winner":"WINNER_FIRST")"));
  EXPECT_THAT(RunScript("zermelo solve tic-tac-toe --after 0,1,4 --best-effort --json").out,
              AllOf(HasSubstr(R"("winner":"WINNER_FIRST")"), HasSubstr(R"("best_move":"8")")));
}

TEST(BestEffort, PlaySaysThatItIsOne) {
  const Finished run =
      RunScript("echo hint | zermelo play" + kLargeGame + "--as second --timeout 1s");
  EXPECT_EQ(run.status, 0);
  EXPECT_THAT(run.err, HasSubstr("best effort"));
  EXPECT_THAT(run.out, AllOf(HasSubstr("Zermelo plays"), HasSubstr("with no proof")));
}

}  // namespace
}  // namespace zermelo::e2e
