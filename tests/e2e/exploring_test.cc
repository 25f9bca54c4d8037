// The output of sweep, tree and play.

#include <gmock/gmock.h>

#include "tests/e2e/process.h"

namespace zermelo::e2e {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

// Runs in a new folder that holds odd.game, whose text is awkward everywhere.
Finished Shell(const std::string& script) {
  const std::string prelude = "PATH='" ZERMELO_BINARY_DIR R"(':$PATH
folder=$(mktemp -d); trap 'rm -r "$folder"' EXIT; cd "$folder"
cat > odd.game <<'END'
"""<b>&amp; "odd" \x1b[2J"""
class State:
    n: int = 2
def moves(s):
    if s.n > 0:
        yield move('a"];<\\', n=s.n - 1)
def show(s):
    return '"\\l <&lt; \x1b[2J\n' + str(s.n)
END
)";
  return Process("/bin/bash", {"-ec", prelude + script}).Finish();
}

std::string Output(const std::string& script) {
  const Finished run = Shell(script);
  EXPECT_EQ(run.status, 0) << run.err;
  return run.out;
}

// The texts of an SVG file, one to a line. It fails unless the file is well-formed.
std::string TextsOf(const std::string& command) {
  return Output(command + R"( | python3 -c '
import sys, xml.etree.ElementTree as xml
for text in xml.parse(sys.stdin.buffer).findall(".//{*}text"): print(text.text)')");
}

TEST(SweepOutput, TableIsAligned) {
  EXPECT_THAT(
      Output("zermelo sweep hundred pool=9..10 target=99..100 --where 'target > 99'"),
      StartsWith("pool  target  winner\n   9     100  SECOND\n  10     100  FIRST\n\n2 cells"));
}

TEST(SweepOutput, JsonKeepsTheOrderOfTheRanges) {
  EXPECT_THAT(Output("zermelo sweep hundred target=5..5 pool=4..4 --json"),
              StartsWith(R"({"at":{"target":"5","pool":"4"},"value":"SECOND"})"
                         "\n"
                         R"({"count":"1","incomplete":false,)"));
}

TEST(SweepOutput, CsvIsQuotedAndNeverAFormula) {
  EXPECT_EQ(Output(R"(zermelo sweep hundred k=-1..3 --format csv \
                      --print "['=1+1', 'a,\"b', ' @x', '-3+4', '-3'][k]" | tail -n +2)"),
            "-1,-3\n0,'=1+1\n1,\"a,\"\"b\"\n2,' @x\n3,'-3+4\n");
  EXPECT_EQ(Output("zermelo sweep hundred target=1..22 --sum 'winner == SECOND' --format csv"),
            "count,sum,incomplete\n22,2,false\n");
}

TEST(SweepOutput, BfileHasOnlyNumbers) {
  EXPECT_EQ(Output("zermelo sweep binary-primes zeros=2..2 --print score --format bfile"),
            "2 -157\n");
  const Finished run = Shell("zermelo sweep hundred target=1..2 --format bfile");
  EXPECT_EQ(run.status, 2);
  EXPECT_THAT(run.err, HasSubstr("holds integers"));
}

TEST(SweepOutput, MapHasACharacterForEachCell) {
  EXPECT_THAT(Output("zermelo sweep can-i-win pool=3..4 target=1..12 --format map"),
              StartsWith("     target\npool |1        |11\n   3 ...#..======\n   4 ....#...##==\n\n"
                         "winner:  . FIRST  # SECOND  = DRAW\n"));
}

TEST(SweepOutput, UnknownCellsAreSaidAndTheStatusIsThree) {
  const Finished run = Shell(
      "zermelo sweep can-i-win k=0..1 pool=10+30*k target=40+500*k --memory 32M --sum 'score + "
      "0*k'");
  EXPECT_EQ(run.status, 3);
  EXPECT_THAT(run.out, HasSubstr("is -1, over 1 cell (incomplete: 1 more unknown)"));
}

TEST(SweepOutput, AnUnknownCellIsEmptyInCsv) {
  EXPECT_EQ(Shell("zermelo sweep can-i-win pool=40..40 target=540 --memory 32M --format csv").out,
            "pool,winner\n40,\n");
}

TEST(SweepOutput, TheSummaryNamesTheGameAndItsSettings) {
  EXPECT_THAT(Output("zermelo sweep hundred target=5-1"),
              HasSubstr("\nGame: The 100 game (target=5-1)\n"));
}

TEST(SweepOutput, ACountHasNoMap) {
  const Finished run = Shell("zermelo sweep hundred pool=1..2 target=1..2 --count --format map");
  EXPECT_EQ(run.status, 2);
  EXPECT_THAT(run.err, HasSubstr("no cells for --format map"));
}

TEST(Plot, IsDrawnEvenIfTheRowsAreNotRead) {
  EXPECT_THAT(Output("set -o pipefail; zermelo sweep hundred target=1..20000 --plot a.svg | head "
                     "-1; tail -n1 a.svg"),
              HasSubstr("</svg>"));
}

TEST(Plot, LabelsEachOfAFewLongRowsAndSetsDrawsApart) {
  EXPECT_THAT(
      TextsOf("zermelo sweep can-i-win pool=1..3 target=1..1000 --print distance --count "
              "--plot a.svg >&2; cat a.svg"),
      AllOf(HasSubstr("\n1\n2\n3\npool\n"), HasSubstr("\ndraw\n"), Not(HasSubstr("\n-1\n"))));
}

TEST(Plot, IsLabelledAndKeepsTextAsText) {
  EXPECT_THAT(
      TextsOf(
          "zermelo sweep odd.game n=0..9 turn=0..1 --where 'n < 9' --plot a.svg >&2; cat a.svg"),
      AllOf(HasSubstr("<b>&amp; \"odd\" \\x1b[2J\n"), HasSubstr("where n < 9\n"),
            HasSubstr("\nturn\n"), HasSubstr("\nSECOND\n"), HasSubstr("\nleft out\n")));
  EXPECT_THAT(
      TextsOf("zermelo sweep hundred k=1..9 --print '10**(100*k)' --plot a.svg >&2; cat a.svg"),
      AllOf(HasSubstr("\n1e900\n"), HasSubstr("(log scale)")));
}

TEST(Plot, IsRefusedBeforeTheSweep) {
  EXPECT_THAT(Shell("zermelo sweep hundred target=1..10**15 --plot no/a.svg").err,
              HasSubstr("cannot write the plot to no/a.svg"));
  EXPECT_THAT(Shell("zermelo sweep hundred --plot a.svg").err, HasSubstr("one range or two"));
  const Finished huge = Shell("zermelo sweep hundred pool=1..1001 target=1..1000 --plot a.svg");
  EXPECT_THAT(huge.err, HasSubstr("at most 1,000,000 cells"));
  EXPECT_EQ(huge.out, "");
  Output("zermelo sweep hundred k=0..1000 target=1..1000-k*1000 --count --plot a.svg");
}

TEST(TreeOutput, TextMarksBestPlayAndEndings) {
  EXPECT_THAT(
      Output("zermelo tree binary-primes"),
      AllOf(HasSubstr("\n| | | - 4. second 0 -> 00001  [END: second wins by 1]\n"),
            HasSubstr("\n| * 2. second 1 -> 101  [second wins by 157]\n"), HasSubstr("62 nodes")));
}

TEST(TreeOutput, PictureKeepsTextAsText) {
  EXPECT_THAT(TextsOf("zermelo tree odd.game --format svg"),
              AllOf(HasSubstr("\n\"\\l <&lt; \\x1b[2J\n"), HasSubstr("\na\"];<\\\n"),
                    HasSubstr("END: second wins")));
}

TEST(TreeOutput, APictureNeedNotBeReadToTheEnd) {
  EXPECT_EQ(
      Output("set -o pipefail; zermelo tree hundred pool=2 target=10 --format svg | head -c 5"),
      "<?xml");
}

TEST(Games, TheCatalogueDoesNotSayThatThereAreNoPlayers) {
  EXPECT_THAT(Output("zermelo games --json"), Not(HasSubstr(R"("players")")));
  EXPECT_THAT(Output("zermelo games nim --json"), HasSubstr(R"("players":["perfect")"));
}

TEST(TreeOutput, MissingGraphvizIsNamed) {
  EXPECT_THAT(Shell("PATH='" ZERMELO_BINARY_DIR "' zermelo tree odd.game --format svg").err,
              HasSubstr("needs Graphviz"));
}

TEST(Play, TakesHintsSlipsAndUndoFromAPipe) {
  const Finished run = Shell(R"(printf 'undo\n7\r\nhint\n1\nundo\n 2 \n3' |
                                zermelo play hundred pool=3 target=6)");
  EXPECT_EQ(run.status, 0);
  EXPECT_EQ(run.err, "You have no move to take back.\n'7' is not a legal move.\n");
  EXPECT_THAT(run.out,
              AllOf(HasSubstr("Moves: 1 2 3\n"),
                    HasSubstr("Play 2. With best play: first wins in 3 moves.\n"),
                    HasSubstr("Your move> 1\n\n  total=1\nThat was a mistake. With best play, "
                              "before it: first wins. Now: second wins.\nZermelo plays 1.\n"),
                    testing::EndsWith("The first player wins. You win.\n")));
}

TEST(Play, ListsVerdictsRemarksOnlyOnMistakesAndSaysHowToResume) {
  const std::string kGame = " | zermelo play hundred pool=3 target=14 --after 1,3";
  EXPECT_THAT(Output(R"(printf 'analyze\n2\n3\nquit\n')" + kGame),
              AllOf(testing::ContainsRegex("2 +first wins +best"), Not(HasSubstr("mistake")),
                    testing::EndsWith("To resume: zermelo play hundred pool=3 target=14 --as first "
                                      "--after 1,3,2,1,3,1\n")));
  EXPECT_THAT(Output(R"(printf '2\n1\n')" + kGame), HasSubstr("total=8\nThat was a mistake."));
  const std::string kFromState =
      R"( | zermelo play hundred --misere --start '{"turn": 1, "fields": {"total": {"integer": "60"}}}')";
  const std::string first = Output(R"(printf '1\nquit\n')" + kFromState);
  const std::string resumed = Output("echo | " + first.substr(first.rfind("zermelo play")));
  EXPECT_THAT(resumed,
              AllOf(HasSubstr("total=66"), HasSubstr("misère"), HasSubstr("You are the second")));
}

TEST(Analyze, ShowsThePosition) {
  EXPECT_THAT(Output("zermelo analyze connect-four width=3 height=2 --after 2"),
              HasSubstr("\n  . . .\n  . X .\n  1 2 3\n\n"));
}

TEST(Play, SaysOnceThatItIsNotHurrying) {
  const Finished run = Shell(
      R"(printf 'hint\nhint\nhint\n' | zermelo play can-i-win pool=26 target=260 --memory 16M)");
  EXPECT_EQ(run.err,
            "Zermelo plays perfectly but is not hurrying: the fastest way is slow to find.\n");
  EXPECT_THAT(run.out, AllOf(HasSubstr("With best play"), Not(testing::ContainsRegex("[^\n]{80}")),
                             Not(HasSubstr("/quit"))));
}

TEST(Play, TakesAMoveWithSpaces) {
  const Finished run = Shell(R"sh(rules=$(mktemp) && printf '%s\n' 'class State:' '  n: int = 2' \
      'def moves(s):' '  for k in range(1, s.n + 1):' '    yield move(f"take {k}", n=s.n - k)' \
      > "$rules" && echo ' take 2' | zermelo play "$rules"; rm "$rules")sh");
  EXPECT_THAT(run.out, AllOf(HasSubstr("Moves: take 1, take 2\n"), HasSubstr("You win.")));
}

TEST(After, TheHeadingNamesEachMove) {
  EXPECT_THAT(Output("zermelo solve hundred --after '1 2 3'"), HasSubstr(", after 1,2,3\n"));
}

TEST(Play, GoesOnWhenTheMemoryRunsOut) {
  const Finished run =
      Shell("echo 7 | zermelo play can-i-win pool=40 target=540 --after 3 --memory 32M");
  EXPECT_EQ(run.status, 0);
  EXPECT_THAT(run.err, HasSubstr("best effort"));
  EXPECT_THAT(run.out, HasSubstr("Zermelo plays"));
}

TEST(Play, ATerminalOffersUndoAtTheEndAndCtrlCEndsTheLine) {
  EXPECT_THAT(Output(R"(python3 -c '
import os, pty
child, terminal = pty.fork()
if child == 0:
    os.execvp("zermelo", "zermelo play hundred pool=2 target=3".split())
def read_until(end):
    seen = b""
    while not seen.endswith(end):
        seen += os.read(terminal, 1)
for prompt, keys in [(b"move> ", b"1\n"), (b"leave> ", b"undo\n"), (b"move> ", b"\x03")]:
    read_until(prompt)
    os.write(terminal, keys)
read_until(b"\n")
print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))')"),
              "130\n");
}

TEST(Play, TheUserMayGoSecondAndQuit) {
  EXPECT_THAT(Output("echo quit | zermelo play odd.game --as second"),
              AllOf(HasSubstr("You are the second player"), HasSubstr("Zermelo plays a"),
                    Not(HasSubstr("\x1b")), Not(HasSubstr("wins"))));
}

TEST(Positions, KeepTextAsTextInEveryFormat) {
  for (const char* options : {"", "--format csv", "--max n", "--max n --format csv",
                              "--by 'chr(27) + chr(91) + str(2) + chr(74)'"}) {
    const Finished run = Shell(std::string("zermelo positions odd.game ") + options);
    EXPECT_EQ(run.status, 0) << options << run.err;
    EXPECT_THAT(run.out, AllOf(HasSubstr("[2J"), Not(HasSubstr("\x1b")))) << options;
  }
}

TEST(Positions, DrawTheCountsOfBy) {
  EXPECT_THAT(Shell("zermelo positions tic-tac-toe --by distance --plot by.svg; cat by.svg").out,
              AllOf(HasSubstr("5,478 positions."), HasSubstr("</svg>")));
  EXPECT_THAT(Shell("zermelo positions tic-tac-toe --by winner --plot by.svg; cat by.svg").out,
              HasSubstr("winner: 1 is DRAW, 2 is FIRST"));
}

}  // namespace
}  // namespace zermelo::e2e
