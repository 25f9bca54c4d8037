#include "core/engines/search/random_games.h"

namespace zermelo {

RandomGames::RandomGames(Expander& expander, PositionView key, uint64_t seed)
    : expander_(expander),
      start_(CopyOf(key)),
      random_(seed),
      moves_(expander.budget()),
      replies_(expander.budget()) {}

std::vector<Position> RandomGames::PlayCarefully() {
  constexpr size_t kChoices = 2;
  constexpr size_t kMostTries = 8;
  std::vector<Position> line;
  for (Position at = start_; !Expand(at, moves_);) {
    if (line.size() == kMostPlies) return {};
    line.push_back(at);
    const size_t count = moves_.size();
    size_t best = random_.Below(count);
    size_t most = Appeal(best);
    for (size_t tries = 1; tries < (most > 0 ? kChoices : kMostTries); ++tries) {
      const size_t move = random_.Below(count);
      if (const size_t appeal = move == best ? 0 : Appeal(move); appeal > most) {
        best = move;
        most = appeal;
      }
    }
    at = CopyOf(moves_.target(best));
  }
  return line;
}

std::unique_ptr<const BitWeights> RandomGames::LearnWeights(uint64_t moves) {
  constexpr size_t kMostExamples = 50'000;
  Array<BitWeights::Example> examples(expander_.budget());
  for (const uint64_t end = moves_made_ + moves;
       moves_made_ < end && examples.size() < kMostExamples;) {
    MoveList& played = replies_;
    played.Truncate(0);
    played.Add(start_, 0, false);
    std::optional<Integer> outcome;
    while (played.size() < kMostPlies &&
           !(outcome = Expand(played.target(played.size() - 1), moves_))) {
      const size_t move = random_.Below(moves_.size());
      played.Add(moves_.target(move), moves_.points(move), moves_.goes_again(move));
    }
    float worth = BitWeights::Rounded(outcome.value_or(0));
    for (size_t ply = played.size(); ply-- > 0;) {
      examples.push_back(BitWeights::ExampleOf(played.target(ply), worth));
      worth = BitWeights::Rounded(played.points(ply)) + (played.goes_again(ply) ? worth : -worth);
    }
  }
  return std::make_unique<BitWeights>(examples);
}

std::optional<Integer> RandomGames::Expand(PositionView key, MoveList& moves) {
  moves.Truncate(0);
  std::optional<Integer> outcome = expander_.Expand(key, moves);
  moves_made_ += moves.size();
  return outcome;
}

// How many replies the move leaves, or 0 if one of them ends the game by Referee::Result.
size_t RandomGames::Appeal(size_t move) {
  if (Expand(moves_.target(move), replies_)) return 0;
  for (size_t reply = 0; reply < replies_.size(); ++reply) {
    if (!expander_.referee().Result(replies_.target(reply))) continue;
    has_met_result_ = true;
    return 0;
  }
  return replies_.size();
}

}  // namespace zermelo
