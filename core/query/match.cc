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
  Table(QueryContext& context, const MatchOptions& options)
      : walk_(context.Rewind()),
        asked_goal_(context.goal()),
        players_{NewPlayer(options.first, context.instance(), goal_),
                 NewPlayer(options.second, context.instance(), goal_)},
        random_(options.seed),
        progress_(context.budget().progress()) {}

  // Plays on from where the walk stands, and leaves it at the end.
  std::optional<Verdict> PlayOut() {
    goal_ = asked_goal_;
    while (true) {
      progress_.AddPositions(1);
      if (std::optional<Verdict> outcome = walk_.Ending()) return outcome;
      if (walk_.IsUnknown()) return std::nullopt;
      const int occurrences = walk_.occurrences();
      if (occurrences == kMostOccurrences) return walk_.ScoreSoFar();
      if (occurrences > 1) goal_ = Goal::kFastest;  // Keeping the value may never end the game.
      Player& player = *players_.at(walk_.turn());
      walk_.Advance(walk_.Explained(
          [&] { return player.Choose(walk_.position(), walk_.labels(), random_); }));
    }
  }

 private:
  Walk& walk_;
  Goal asked_goal_;
  Goal goal_ = Goal::kValue;  // Of the perfect players, at this point of the game.
  std::array<std::unique_ptr<Player>, 2> players_;
  Random random_;
  Progress& progress_;
};

Match PlayGames(QueryContext& context, const MatchOptions& options) {
  Table table(context, options);
  Walk& walk = context.Rewind();
  Progress& progress = context.budget().progress();
  Match match;
  if (options.each_opening) {
    progress.SetPhase("solving");
    walk.PrepareChildren();
    walk.ForEachMove([&] { match.openings.push_back({walk.labels().back(), walk.Judge()}); });
  }

  progress.SetPhase("playing");
  const size_t rows = options.each_opening ? match.openings.size() : 1;
  const double all_games = static_cast<double>(rows) * static_cast<double>(options.games);
  const auto play_from_here = [&](Opening* opening) {
    const size_t depth = walk.depth();
    for (uint64_t game = 0; game < options.games; ++game) {
      context.budget().Poll();
      const std::optional<Verdict> outcome = table.PlayOut();
      Record(outcome, match.tally);
      match.has_unknown = match.has_unknown || (!outcome && walk.IsUnknown());
      if (opening != nullptr) {
        Record(outcome, opening->tally);
      } else if (options.games == 1) {
        match.game = {walk.LineFromRoot(options.steps), outcome};
      }
      progress.SetFraction(static_cast<double>(match.tally.games) / all_games);
      while (walk.depth() > depth) walk.Undo();
    }
  };
  if (options.each_opening) {
    size_t row = 0;
    walk.ForEachMove([&] { play_from_here(&match.openings.at(row++)); });
  } else {
    play_from_here(nullptr);
  }
  return match;
}

}  // namespace

Match PlayMatch(QueryContext& context, const MatchOptions& options) {
  if (options.games == 0) throw Error(Reason::kBadRequest, "a match needs at least one game");
  return context.Checked([&] { return PlayGames(context, options); });
}

}  // namespace zermelo
