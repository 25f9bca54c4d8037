// What a person reads.

#include <gmock/gmock.h>

#include <algorithm>

#include "tests/e2e/process.h"

namespace zermelo::e2e {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

std::string Answer(const std::vector<std::string>& arguments) {
  const Finished run = RunClient(arguments);
  EXPECT_EQ(run.status, 0);
  EXPECT_EQ(run.err, "");
  return run.out;
}

TEST(Text, SolveGivesTheAnswerAndThenThePlay) {
  const std::string text = Answer({"solve", "binary-primes"});
  EXPECT_THAT(text, testing::StartsWith(
                        "Binary primes (zeros=2)\n"
                        "The second player wins 157 points, with 010011101 on the table.\n"));
  EXPECT_THAT(text, ContainsRegex("\n  8  second  0 +010011101\n"));
}

TEST(Text, ADrawComesWithItsNote) {
  const std::string text = Answer({"solve", "can-i-win", "pool=10"});
  EXPECT_THAT(text, HasSubstr("The game is a draw"));
  EXPECT_THAT(text, HasSubstr("55"));
}

TEST(Text, AnalyzeGivesEachMoveAndItsRefutation) {
  const std::string text = Answer({"analyze", "hundred"});
  EXPECT_THAT(text, HasSubstr("wins with 1 of 10 moves"));
  EXPECT_THAT(text, ContainsRegex("\n  1 +first wins +best\n  2 +second wins +10\n"));
}

TEST(Text, CensusSaysWhatItCounts) {
  EXPECT_THAT(Answer({"census", "binary-primes"}),
              ContainsRegex("17  games +ways to play to the end"));
}

TEST(Text, LinesListsEveryGame) {
  const std::string text = Answer({"lines", "binary-primes"});
  EXPECT_THAT(text, ContainsRegex("second wins by 157 +0,1,1,1,0,0,1,0  ->  010011101\n"));
  EXPECT_THAT(text, HasSubstr("17 games in all"));
  EXPECT_EQ(std::ranges::count(Answer({"lines", "binary-primes", "--json"}), '\n'), 18);
  EXPECT_THAT(Answer({"lines", "binary-primes", "--limit", "2"}), HasSubstr("there are more"));
}

TEST(Text, MatchShowsOneGameOrTalliesMany) {
  EXPECT_THAT(Answer({"match", "binary-primes"}), HasSubstr("  1  first   0"));
  EXPECT_THAT(Answer({"match", "hundred", "--second", "random", "--games", "20"}),
              ContainsRegex("First wins +20  100.0%"));
  EXPECT_THAT(Answer({"match", "hundred", "--each-opening", "--games", "3"}),
              ContainsRegex("\n  1 +first wins +3 +0 +0\n  2 +second wins +0 +3 +0\n"));
}

TEST(Text, GamesGivesTheCatalogueAndDefaults) {
  EXPECT_THAT(Answer({"games"}), ContainsRegex("can-i-win .* pool, target\n"));
  const std::string text = Answer({"games", "can-i-win", "target=7"});
  for (const char* part : {"pool=15", "target=7", "heuristic"}) EXPECT_THAT(text, HasSubstr(part));
}

TEST(Text, AnErrorNeverEchoesControlCharacters) {
  const Finished run = RunClient({"solve", "\x1b[2J"});
  EXPECT_EQ(run.status, 2);
  EXPECT_THAT(run.err, HasSubstr("\\x1b[2J"));
}

}  // namespace
}  // namespace zermelo::e2e
