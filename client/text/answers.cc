#include "client/text/answers.h"

#include <fmt/format.h>

#include <algorithm>

#include "client/error.h"
#include "client/text/play.h"
#include "client/text/table.h"
#include "client/text/tables.h"
#include "client/text/value.h"
#include "client/text/verdicts.h"
#include "client/text/words.h"
#include "client/tree/outline.h"

namespace zermelo::client {
namespace {

constexpr size_t kLongestList = 60;
constexpr std::string_view kProbablePrimes =
    "This may rest on numbers above 2^64 that passed a primality test without a proof.";

std::string GuessSentence(const std::string& move) {
  return Wrap(fmt::format("The question was not fully answered. The best move found is {}.", move));
}

std::string Picture(const std::string& position) {
  constexpr size_t kLongestLine = 400;
  return Indent(position.find('\n') != std::string::npos
                    ? position
                    : Wrap(Shorten(position, kLongestLine), 98));
}

std::string AnswerText(const v1::Query& query, const v1::Result& result) {
  switch (result.answer_case()) {
    case v1::Result::kSolve:
      if (result.solve().winner() == v1::WINNER_UNSPECIFIED)
        return GuessSentence(result.solve().best_move());
      return SolveText(result.subject(), result.solve());
    case v1::Result::kAnalyze:
      return fmt::format("\n{}\n{}", Picture(result.subject().start()),
                         AnalyzeText(result.subject(), result.analyze()));
    case v1::Result::kCensus:
      return CensusText(query.census(), result.census());
    case v1::Result::kLines:
      return LinesText(query.lines(), result.lines());
    case v1::Result::kMatch:
      return MatchText(query.match(), result.subject(), result.match());
    case v1::Result::kTree:
      return TreeText(query.tree(), result.tree());
    case v1::Result::kValue:
      return ValueText(result.value());
    case v1::Result::kBuildTable:
      return BuiltTableText(result.build_table());
    default:
      break;
  }
  throw Error(Exit::kFault, "the server answered another question");
}

// "10 of the first player's 15 moves win."
std::string ChoiceSentence(const v1::Subject& subject, const v1::AnalyzeResult& result,
                           size_t best) {
  const std::string mover = PlayerName(subject.turn());
  if (result.winner() == v1::WINNER_UNSPECIFIED)
    return fmt::format("The {} player is to move.", mover);
  const bool has_unknown = std::ranges::any_of(result.moves(), &v1::AnalyzedMove::unknown);
  const bool is_drawn = result.winner() == v1::WINNER_DRAW;
  const bool mover_wins =
      (result.winner() == v1::WINNER_FIRST) == (subject.turn() == v1::PLAYER_FIRST);
  if (!is_drawn && !mover_wins)
    return fmt::format("The {} player is to move, and every move loses.", mover);
  return fmt::format("The {} player is to move, and {} with {}{} of {}.", mover,
                     is_drawn ? "draws" : "wins", has_unknown ? "at least " : "", Grouped(best),
                     Counted(result.moves_size(), "move"));
}

}  // namespace

std::string Heading(const v1::Query& query, const v1::Subject& subject) {
  std::vector<std::string> settings(subject.parameters().begin(), subject.parameters().end());
  for (const v1::Setting& setting : query.settings()) {
    const std::string start = setting.name() + '=';
    const auto is_same = [&](const std::string& other) { return other.starts_with(start); };
    if (!query.has_start() && std::ranges::none_of(settings, is_same))
      settings.push_back(start + setting.value());
  }
  for (std::string& setting : settings) setting = Shorten(setting, kLongestList);
  std::string heading = subject.title();
  if (!settings.empty()) heading += fmt::format(" ({})", fmt::join(settings, ", "));
  if (query.has_start()) heading += ", from the state given";
  const auto& after = subject.after().empty() ? query.after() : subject.after();
  if (!after.empty()) {
    heading += ", after " + Shorten(fmt::format("{}", fmt::join(after, ",")), kLongestList);
  }
  return heading + '\n';
}

std::vector<std::string> Caveats(const v1::Result& result) {
  std::vector<std::string> caveats(result.subject().notes().begin(),
                                   result.subject().notes().end());
  if (result.probable_primes()) caveats.emplace_back(kProbablePrimes);
  return caveats;
}

std::string Footer(const v1::Result& result) {
  std::string footer;
  if (result.subject().scored()) footer += Wrap(kAimOfScoredGame);
  for (const std::string& caveat : Caveats(result)) footer += Wrap(caveat);
  if (result.visited() == 0) return footer + fmt::format("Took {}.\n", TimeText(result.seconds()));
  return footer + fmt::format("Visited {} in {}.\n", Counted(result.visited(), "position"),
                              TimeText(result.seconds()));
}

std::string RowText(const v1::Row& row) {
  const v1::PlayedGame& game = row.game();
  return fmt::format("{:<{}}  {}  ->  {}\n", OutcomeText(Verdict::Of(game)),
                     game.has_distance() ? 24 : 22, fmt::join(game.line(), ","),
                     Shorten(game.end(), kPageWidth));
}

std::string ResultText(const v1::Query& query, const v1::Result& result) {
  return fmt::format("{}{}{}\n{}", result.lines().count() > 0 ? "\n" : "",
                     Heading(query, result.subject()), AnswerText(query, result), Footer(result));
}

std::string SolveText(const v1::Subject& subject, const v1::SolveResult& result) {
  v1::PlayedGame game;
  game.ParseFromString(result.SerializeAsString());  // The two have the same fields.
  return fmt::format("{}\n{}{}{}", Headline(game), game.steps().empty() ? "" : "Best play:\n",
                     PlayText(subject, game),
                     result.truncated()
                         ? "\nThe line stops there, as the game lasts over a million moves.\n"
                         : "");
}

std::string AnalyzeText(const v1::Subject& subject, const v1::AnalyzeResult& result) {
  const Verdict verdict = Verdict::Of(result);
  const bool is_known = verdict.winner != v1::WINNER_UNSPECIFIED;
  const std::string headline = !is_known && result.has_best_move()
                                   ? GuessSentence(result.best_move())
                                   : BestPlaySentence(verdict) + '\n';
  if (result.moves().empty()) return headline + (is_known ? "The game is already over.\n" : "");
  const auto& moves = result.moves();
  const auto is_best = [&](const v1::AnalyzedMove& move) {
    return is_known && Verdict::Of(move) == verdict;
  };
  const bool all_equal = std::ranges::all_of(moves, is_best);
  Table table({{"Move"}, {"With best play after it"}, {"Beaten by"}, {""}});
  for (const v1::AnalyzedMove& move : moves) {
    table.Add({move.move(), OutcomeText(Verdict::Of(move)), move.reply(),
               !all_equal && is_best(move) ? "best" : ""});
  }
  const size_t keeping = std::ranges::count(moves, result.winner(), &v1::AnalyzedMove::winner);
  return fmt::format("{}{}\n\n{}", headline, ChoiceSentence(subject, result, keeping),
                     table.ToString());
}

std::string LinesText(const v1::LinesQuery& query, const v1::LinesResult& result) {
  const std::string games = Counted(result.count(), "game") + (query.best() ? " of best play" : "");
  if (result.truncated())
    return fmt::format("Stopped at the limit of {}; there are more.\n", games);
  if (query.best() && result.count() == 1) return games + ": it is unique.\n";
  return games + " in all.\n";
}

}  // namespace zermelo::client
