#include <fmt/core.h>

#include "client/text/answers.h"
#include "client/text/play.h"
#include "client/text/table.h"
#include "client/text/verdicts.h"
#include "client/text/words.h"

namespace zermelo::client {
namespace {

std::string OrPerfect(const std::string& player) { return player.empty() ? "perfect" : player; }

std::string TallyText(const v1::MatchResult& match) {
  Table table({{}, {"", kRight}, {"", kRight}});
  const auto add = [&](const std::string& name, uint64_t count) {
    const double share = static_cast<double>(count) / static_cast<double>(match.games());
    table.Add(
        {name, Grouped(count), match.games() == 0 ? "" : fmt::format("{:.1f}%", 100 * share)});
  };
  add("First wins", match.first_wins());
  add("Second wins", match.second_wins());
  add("Draws", match.draws());
  if (match.unfinished() > 0) add("Stopped unfinished", match.unfinished());
  return fmt::format("{} in all:\n{}", Counted(match.games(), "game"), table.ToString());
}

std::string OpeningsText(const v1::MatchResult& match) {
  Table table({{"Opening"},
               {"With best play"},
               {"First wins", kRight},
               {"Second wins", kRight},
               {"Draws", kRight},
               {"Stopped", kRight}});
  for (const v1::Opening& opening : match.openings()) {
    table.Add({opening.move(), OutcomeText(Verdict::Of(opening)), Grouped(opening.first_wins()),
               Grouped(opening.second_wins()), Grouped(opening.draws()),
               match.unfinished() > 0 ? Grouped(opening.unfinished()) : ""});
  }
  return table.ToString();
}

}  // namespace

std::string MatchText(const v1::MatchQuery& query, const v1::Subject& subject,
                      const v1::MatchResult& result) {
  std::string text = fmt::format("First player: {}. Second player: {}. Seed: {}.\n",
                                 OrPerfect(query.first()), OrPerfect(query.second()), query.seed());
  if (result.has_game())
    return text + Headline(result.game()) + '\n' + PlayText(subject, result.game());
  if (!result.openings().empty()) text += '\n' + OpeningsText(result);
  return text + '\n' + TallyText(result);
}

}  // namespace zermelo::client
