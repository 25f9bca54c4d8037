#include "client/text/play.h"

#include <fmt/format.h>

#include "client/text/table.h"
#include "client/text/verdicts.h"
#include "client/text/words.h"

namespace zermelo::client {
namespace {

constexpr size_t kLongestPosition = 72;
constexpr size_t kLongestInHeadline = 40;
// Of the moves after the steps, a longer run is given by its two ends.
constexpr int kMostListedMoves = 400;

bool IsOneLine(const std::string& text) { return text.find('\n') == std::string::npos; }

bool IsTooLong(const std::string& position) {
  return IsOneLine(position) && Width(position) > kLongestPosition;
}

std::string PositionColumn(const std::string& position) {
  return IsTooLong(position) ? Shorten(position, kLongestPosition) : position;
}

std::string StepsTable(const v1::Subject& subject, const v1::PlayedGame& game) {
  Table table({{"#", Table::Align::kRight},
               {"Player"},
               {"Move"},
               {"Points", Table::Align::kRight},
               {"Position"}});
  table.Add({"", "", "", "", PositionColumn(subject.start())});
  uint64_t number = 0;
  for (const v1::Step& step : game.steps()) {
    table.Add({std::to_string(++number), PlayerName(step.player()), step.move(),
               step.points() == "0" ? "" : Grouped(step.points()),
               PositionColumn(step.position())});
  }
  return table.ToString();
}

std::string MovesAfterSteps(const v1::PlayedGame& game) {
  const auto first = game.line().begin() + game.steps_size();
  const auto last = game.line().end();
  const int count = game.line_size() - game.steps_size();
  constexpr int kEach = kMostListedMoves / 4;
  const std::string_view between = MoveSeparator(game.line());
  const std::string moves =
      count <= kMostListedMoves
          ? fmt::format("{}", fmt::join(first, last, between))
          : fmt::format("{}\n... {} more, which --json lists ...\n{}",
                        fmt::join(first, first + kEach, between), Grouped(count - 2 * kEach),
                        fmt::join(last - kEach, last, between));
  return fmt::format("{}{}:\n{}", game.steps().empty() ? "" : "\nThen ", Counted(count, "move"),
                     Indent(Wrap(moves, kPageWidth - 2)));
}

}  // namespace

std::string Headline(const v1::PlayedGame& game) {
  const Verdict verdict = Verdict::Of(game);
  std::string sentence = VerdictSentence(verdict);
  if (!verdict.score) return sentence + ".\n";
  const bool first_leads = verdict.winner == v1::WINNER_FIRST;
  const std::string& more = first_leads ? game.first_total() : game.second_total();
  const std::string& less = first_leads ? game.second_total() : game.first_total();
  if (less != "0") {
    sentence += fmt::format(", {} to {}", Grouped(more), Grouped(less));
  } else if (more != "0") {
    sentence = fmt::format("The {} player wins {}", first_leads ? "first" : "second",
                           Counted(more, "point"));
  }
  if (!game.repeats() && IsOneLine(game.end()) && !game.end().empty() &&
      game.end().size() <= kLongestInHeadline) {
    sentence += fmt::format(", with {} on the table", game.end());
  }
  return sentence + ".\n";
}

std::string PlayText(const v1::Subject& subject, const v1::PlayedGame& game) {
  if (game.line().empty() && !game.unknown())
    return "The game is already over:\n" + Indent(game.end());
  std::string text;
  if (!game.steps().empty()) text += StepsTable(subject, game);
  const bool has_more = game.line_size() > game.steps_size();
  if (has_more) text += MovesAfterSteps(game);
  if (has_more || IsTooLong(game.end())) text += "\nFinal position:\n" + Indent(game.end());
  if (game.unknown()) text += "\nThere the rules give UNKNOWN, so play is not followed further.\n";
  if (game.repeats()) text += "\nThat position has come up before, so play can go on for ever.\n";
  return text;
}

}  // namespace zermelo::client
