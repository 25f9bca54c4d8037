// Whatever an answer rests on is said in every form of output.

#include <gmock/gmock.h>

#include "tests/e2e/process.h"

namespace zermelo::e2e {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

TEST(Caveats, ABadCanonicalIsNamedByEveryVerb) {
  const std::string game = " slips/canonical-forgets-a-field.game";
  for (const char* verb : {"solve", "analyze --json", "census", "lines --best", "match", "play",
                           "tree --strategy", "sweep --json"}) {
    const Finished run = RunScript("echo hint | zermelo " + std::string(verb) + game);
    EXPECT_EQ(run.status, 0) << verb;
    EXPECT_THAT(run.out, HasSubstr("does not use canonical")) << verb;
  }
  for (const char* verb : {"sweep --format csv", "tree --strategy --format dot"}) {
    const Finished run = RunScript("zermelo " + std::string(verb) + game);
    EXPECT_THAT(run.err, HasSubstr("does not use canonical")) << verb;
    EXPECT_THAT(run.out, Not(HasSubstr("does not use"))) << verb;
  }
  const Finished check = RunScript("zermelo check" + game);
  EXPECT_EQ(check.status, 2);
  EXPECT_THAT(check.err, HasSubstr("A (heaps=[2, 3] passes=0) into B (heaps=[2, 3] passes=1)"));
  EXPECT_THAT(RunClient({"check", "games/corner-the-queen.game"}).out,
              HasSubstr("canonical is a symmetry"));
}

TEST(Caveats, PlaySaysWhatItRestsOnAndWhatEachSideWants) {
  EXPECT_THAT(RunScript("echo hint | zermelo play binary-primes zeros=90").out,
              AllOf(HasSubstr("above 2^64"), HasSubstr("maximises the difference")));
  for (const char* verb : {"solve", "analyze", "sweep"}) {
    EXPECT_THAT(RunClient({verb, "coins-in-a-row"}).out, HasSubstr("maximises the difference"));
    EXPECT_THAT(RunClient({verb, "nim"}).out, Not(HasSubstr("maximises")));
  }
}

TEST(Caveats, AMissingPeriodIsMentioned) {
  EXPECT_THAT(RunClient({"sweep", "kayles", "n=0..20", "--print", "grundy", "--json"}).out,
              HasSubstr("No period was found"));
}

TEST(Bfile, NumbersTheKeptCellsAndEndsAtAnUnknownOne) {
  EXPECT_EQ(RunScript("zermelo sweep subtraction n=1..13 --where 'winner == SECOND' --print n "
                      "--format bfile")
                .out,
            "1 4\n2 8\n3 12\n");
  const Finished run = RunScript(
      "zermelo sweep games/put-or-take-with-ceiling.game ceiling=2 n=0..5 --print score --format "
      "bfile");
  EXPECT_EQ(run.status, 3);
  EXPECT_EQ(run.out, "0 -1\n1 1\n# n=2 is unknown\n");
}

TEST(GameName, IsAFileHereUnlessTheCatalogueHasIt) {
  const Finished run = RunScript(R"(
      folder=$(mktemp -d); for name in take.py mine NIM; do cp slips/take.game "$folder/$name"; done
      cd "$folder"; for name in take.py mine NIM; do zermelo solve $name | head -n 1; done
      rm -r "$folder")");
  EXPECT_EQ(run.out,
            "Take one, three or four (label=take)\nTake one, three or four (label=take)\n"
            "Nim (heaps=[1, 2, 3], scale=1)\n");
}

}  // namespace
}  // namespace zermelo::e2e
