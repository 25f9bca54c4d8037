#include <gmock/gmock.h>
#include <google/protobuf/text_format.h>

#include "client/json.h"
#include "client/text/answers.h"
#include "client/text/play.h"
#include "client/text/progress.h"
#include "client/text/words.h"

namespace zermelo::client {
namespace {

using testing::HasSubstr;
using testing::Not;

template <typename Message>
Message Parse(const std::string& text) {
  Message message;
  EXPECT_TRUE(google::protobuf::TextFormat::ParseFromString(text, &message));
  return message;
}

TEST(Words, NoControlCharacterIsPrintable) {
  EXPECT_EQ(Printable("a\x1b[2J\r\x7f\xc2\x9b\x9b\né"), "a\\x1b[2J\\x0d\\x7f\\u009b\\x9b\né");
  EXPECT_EQ(Printable(std::string{'\xe2', '\x80', '\xae'}), "\\u202e");
  EXPECT_EQ(Printable("\tx\n\t^"), "        x\n        ^");
}

TEST(Words, NumbersAreGroupedAndWidthsAreInColumns) {
  EXPECT_EQ(Grouped("-123456"), "-123,456");
  EXPECT_EQ(Counted(1, "game"), "1 game");
  EXPECT_EQ(Counted(1000, "game"), "1,000 games");
  EXPECT_EQ(Width("é碁"), 3);
  EXPECT_EQ(Wrap("one two three", 7), "one two\nthree\n");
}

TEST(Words, LongTextIsCutBetweenItems) {
  EXPECT_EQ(Shorten("{10, 11, 12, 13, 14, 15, 16, 17, 18, 19}", 25), "{10, 11, ... 18, 19}");
  EXPECT_EQ(Shorten("100,200,300,400,500,600,700", 25), "100,200, ... 600,700");
  EXPECT_EQ(Shorten("12345678901234567890", 13), "1234 ... 7890");
}

TEST(Text, BoardsStandBesideTheirMoves) {
  const auto game = Parse<v1::PlayedGame>(R"(line: ["1:1", "0:0"] end: "O.\n.X"
      steps {player: PLAYER_FIRST move: "1:1" points: "0" position: "..\n.X\n"}
      steps {player: PLAYER_SECOND move: "0:0" points: "2" position: "O.\n.X"})");
  EXPECT_EQ(PlayText(Parse<v1::Subject>(R"(start: "..\n..")"), game),
            "  #  Player  Move  Points  Position\n"
            "                           ..\n"
            "                           ..\n"
            "\n"
            "  1  first   1:1           ..\n"
            "                           .X\n"
            "\n"
            "  2  second  0:0        2  O.\n"
            "                           .X\n");
}

TEST(Text, AVeryLongGameIsCutShortButItsEndIsWhole) {
  v1::PlayedGame game;
  for (int i = 0; i < 100'000; ++i) game.add_line("7");
  game.set_end(std::string(500, '1'));
  const std::string text = PlayText({}, game);
  EXPECT_LT(text.size(), 1500);
  EXPECT_THAT(text, HasSubstr("99,800 more"));
  EXPECT_THAT(text, HasSubstr(game.end()));
}

TEST(Text, TheHeadlineGivesBothTotalsIfBothScored) {
  EXPECT_EQ(
      Headline(Parse<v1::PlayedGame>(
          R"(winner: WINNER_SECOND score: "-1" first_total: "4" second_total: "5" end: "a\nb")")),
      "The second player wins by 1 point, 5 to 4.\n");
  EXPECT_EQ(Headline(Parse<v1::PlayedGame>("winner: WINNER_FIRST distance: 19")),
            "The first player wins in 19 moves.\n");
}

TEST(Text, ProgressTellsWhatIsKnownAndFitsTheTerminal) {
  const auto progress = Parse<v1::Progress>(R"(phase: "solving" seconds: 2 positions: 12300000
      positions_per_second: 6150000 memory_bytes: 67108864 fraction: 0.25 seconds_left: 6
      score_at_least: "-9" score_at_most: "4" decided_count: 3
      decided {move: "\033x" winner: WINNER_FIRST})");
  EXPECT_EQ(ProgressLine(progress),
            "[2.0 s] solving 25%, 6.0 s left, 12.3M positions, 6.15M/s, 64 MiB, score -9..4, "
            "3 moves decided (\\x1bx: first wins)");
  EXPECT_THAT(ProgressBar(progress, 64), testing::StartsWith("[##      ] solving 25%"));
  for (size_t width = 0; width < 200; ++width)
    EXPECT_LE(ProgressBar(progress, width).size(), width);
}

TEST(Json, IsFlatWithZerosWrittenAndAbsentFieldsLeftOut) {
  const std::string json =
      JsonLine(Parse<v1::Result>("solve {winner: WINNER_FIRST distance: 0} subject {title: 'T'}"));
  for (const char* member : {R"("winner":"WINNER_FIRST")", R"("distance":0)", R"("line":[])",
                             R"("visited":"0")", R"("probable_primes":false)", R"("title":"T")"}) {
    EXPECT_THAT(json, HasSubstr(member));
  }
  for (const char* name : {"\"score\"", "total", "steps", "solve", "subject", "moves"}) {
    EXPECT_THAT(json, Not(HasSubstr(name)));
  }
  EXPECT_THAT(JsonLine(Parse<v1::Result>("census {cyclic: true}")), Not(HasSubstr("by_ply")));
}

TEST(Json, ASweepHasNoPosition) {
  const std::string json =
      JsonLine(Parse<v1::Result>("sweep {} subject {title: 'T' notes: ['a', 'b c']}"));
  EXPECT_THAT(
      json,
      HasSubstr(
          R"("period_proved":false,"title":"T","scored":false,"notes":["a","b c"],"seconds")"));
}

}  // namespace
}  // namespace zermelo::client
