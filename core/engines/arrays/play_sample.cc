#include "core/engines/arrays/play_sample.h"

#include <algorithm>
#include <chrono>
#include <cmath>

#include "core/base/error.h"
#include "core/game/sum.h"

namespace zermelo {
namespace {

// Random play may lead the rules into an endless loop that a solver would never meet.
constexpr std::chrono::seconds kMostSampleTime(1);

constexpr size_t kMostGames = 24;
constexpr size_t kFirstKeptMoves = 16;
constexpr size_t kMostGrowthWords = 2;

// Returns false if the rules fail in `work`, or take too long.
template <typename Work>
bool WithReferee(const Game& rules, Budget& budget, Work work) {
  Budget limited(budget, {.time = kMostSampleTime, .threads = 1});
  try {
    work(*rules.NewReferee(limited));
    return true;
  } catch (const Error&) {
    budget.Poll();
    return false;
  }
}

}  // namespace

PlaySample::PlaySample(const Game& rules, Budget& budget)
    : rules_(rules),
      traits_(rules.traits()),
      budget_(budget),
      positions_(budget),
      moves_(budget),
      merges_(budget),
      endings_(budget) {}

void PlaySample::AddStart(PositionView start) {
  most_words_ = std::max(most_words_, start.size() + kMostGrowthWords);
  starts_.push_back(Add(start));
}

// Games that always take the first move, or the last, reach ends that random ones do not.
void PlaySample::Play(uint64_t moves) {
  const uint64_t end = made_ + moves;
  have_games_ended_ = true;
  const bool has_run = WithReferee(rules_, budget_, [&](Referee& referee) {
    for (size_t game = 0; game < kMostGames && made_ < end && !has_outgrown_; ++game) {
      Choice choice = Choice::kRandom;
      if (game == 1) choice = Choice::kFirst;
      if (game == 2) choice = Choice::kLast;
      const uint32_t start = starts_[random_.Below(starts_.size())];
      if (!PlayGame(start, choice, moves / 4, referee)) have_games_ended_ = false;
    }
    NoteEndings(referee);
  });
  have_games_ended_ = have_games_ended_ && has_run;
}

bool PlaySample::AddMovesOf(PositionView position, size_t kept_first) {
  const uint32_t place = Add(position);
  return WithReferee(rules_, budget_, [&](Referee& referee) {
    Expand(place, kept_first, referee);
    NoteEndings(referee);
  });
}

uint32_t PlaySample::Add(PositionView position) {
  has_outgrown_ = has_outgrown_ || position.size() > most_words_;
  positions_.Add(position, 0, false);
  return static_cast<uint32_t>(positions_.size() - 1);
}

// Returns whether it ended within about this many moves.
bool PlaySample::PlayGame(uint32_t start, Choice choice, uint64_t moves, Referee& referee) {
  const uint64_t end = made_ + moves;
  uint32_t place = start;
  for (size_t plies = 1; made_ < end && !has_outgrown_; ++plies) {
    budget_.Poll();
    const size_t first = moves_.size();
    if (!Expand(place, kFirstKeptMoves, referee) || moves_.size() == first) return true;
    longest_game_ = std::max(longest_game_, plies);
    size_t chosen = choice == Choice::kFirst ? first : moves_.size() - 1;
    if (choice == Choice::kRandom) chosen = first + random_.Below(moves_.size() - first);
    place = moves_[chosen].to;
  }
  return false;
}

// Keeps the first moves, ever fewer of the rest, and the last. Returns false if the game is over.
bool PlaySample::Expand(uint32_t place, size_t kept_first, Referee& referee) {
  const Position position = CopyOf(positions_.target(place));
  if (traits_.has_symmetry) {
    Position canonical = position;
    referee.Canonicalize(canonical);
    merges_.push_back({place, Add(canonical)});
  }
  std::optional<Integer> outcome = referee.Result(position);
  const auto add = [&](PositionView part) { moves_.push_back({place, Add(part)}); };
  const auto keep = [&](PositionView target) {
    traits_.splits ? ForEachPart(target, add) : add(target);
  };
  size_t count = 0;
  Position last;
  const auto visit = [&](const MoveView& move) {
    NotePoints(move.points);
    last.clear();
    ++count;
    if (count <= kept_first || random_.Below(count) < kept_first) {
      keep(move.target);
    } else {
      last.assign(move.target.begin(), move.target.end());
    }
    return true;
  };
  if (!outcome) referee.Moves(position, visit);
  if (!last.empty()) keep(last);
  if (!outcome && count == 0) outcome = referee.Stuck(position);
  if (outcome) NotePoints(*outcome);
  asked_ += outcome ? 0 : 1;
  made_ += count;
  return !outcome;
}

// A position at which `result` fails counts as none.
void PlaySample::NoteEndings(Referee& referee) {
  while (endings_.size() < positions_.size() && !has_outgrown_) {
    endings_.push_back(0);
    try {
      endings_.back() = referee.Result(positions_.target(endings_.size() - 1)) ? 1 : 0;
    } catch (const Error& error) {
      if (error.ran_out()) throw;
    }
  }
}

void PlaySample::NotePoints(const Integer& points) {
  const double size = points.is_small() ? std::abs(static_cast<double>(points.small())) : HUGE_VAL;
  most_points_ = std::max(most_points_, size);
}

}  // namespace zermelo
