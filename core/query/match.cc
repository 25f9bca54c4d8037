#include "core/query/match.h"

#include <array>
#include <memory>

#include "core/query/players.h"

namespace zermelo {
namespace {

// A game is given up as unfinished when one position has stood this often.
constexpr int kMostOccurrences = 100;

void Record(const std::optional<Verdict>& outcome, Tally& tally) {
  ++tally.games;
  if (!outcome) {
    ++tally.unfinished;
  } else if (outcome->winner == Winner::kDraw) {
    ++tally.draws;
  } else {
    ++(outcome->winner == Winner::kFirst ? tally.first_wins : tally.second_wins);
  }
}

class Table {
 public:
  Table(Study& study, const MatchOptions& options)
      : walk_(study.Rewind()),
        players_{NewPlayer(options.first, study.bench(), study.goal()),
                 NewPlayer(options.second, study.bench(), study.goal())},
        random_(options.seed),
        progress_(study.budget().progress()) {}

  // Plays on from where the walk stands, and leaves it at the end.
  std::optional<Verdict> PlayOut() {
    while (true) {
      progress_.AddPositions(1);
      if (std::optional<Verdict> outcome = walk_.Ending()) return outcome;
      if (walk_.occurrences() == kMostOccurrences) return std::nullopt;
      Player& player = *players_.at(walk_.turn());
      walk_.Advance(walk_.Explained(
          [&] { return player.Choose(walk_.position(), walk_.labels(), random_); }));
    }
  }

 private:
  Walk& walk_;
  std::array<std::unique_ptr<Player>, 2> players_;
  Random random_;
  Progress& progress_;
};

}  // namespace

Match PlayMatch(Study& study, const MatchOptions& options) {
  if (options.games == 0) throw Error(Reason::kBadRequest, "a match needs at least one game");
  Table table(study, options);
  Walk& walk = study.Rewind();
  Progress& progress = study.budget().progress();
  Match match;
  if (options.each_opening) {
    progress.SetPhase("solving");
    walk.Anticipate();
    for (std::string& move : walk.LegalMoves()) {
      walk.Advance(match.openings.size());
      match.openings.push_back({std::move(move), walk.Judge()});
      walk.Undo();
    }
  }

  progress.SetPhase("playing");
  const size_t rows = options.each_opening ? match.openings.size() : 1;
  const double all_games = static_cast<double>(rows) * static_cast<double>(options.games);
  for (size_t row = 0; row < rows; ++row) {
    for (uint64_t game = 0; game < options.games; ++game) {
      study.budget().Poll();
      walk.Rewind();
      if (options.each_opening) walk.Advance(row);
      const std::optional<Verdict> outcome = table.PlayOut();
      Record(outcome, match.tally);
      if (options.each_opening) {
        Record(outcome, match.openings[row].tally);
      } else if (options.games == 1) {
        match.game = {walk.LineFromRoot(options.steps), outcome};
      }
      progress.SetFraction(static_cast<double>(match.tally.games) / all_games);
    }
  }
  return match;
}

}  // namespace zermelo
