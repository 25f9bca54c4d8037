#include "core/engines/search/score_search.h"

namespace zermelo {
namespace {

using Score = ScoreSearch::Score;

constexpr SearchOptions kOptions = {.look_ahead = false, .widen = true};

int64_t Narrowed(const Score& score) {
  if (score.infinity != 0) return score.infinity * SmallPointsScale::Highest();
  return SmallPointsScale::OfOutcome(score.finite);
}

Score Widened(int64_t score) {
  if (score == SmallPointsScale::Lowest()) return PointsScale::Lowest();
  return score == SmallPointsScale::Highest() ? PointsScale::Highest() : Score{.finite = score};
}

Bounds<Score> Widened(const Bounds<int64_t>& bounds) {
  return {Widened(bounds.lower), Widened(bounds.upper)};
}

}  // namespace

ScoreSearch::ScoreSearch(Expander& expander, const SearchTuning& tuning)
    : expander_(expander), tuning_(tuning), small_(std::in_place, expander, kOptions, tuning) {}

template <typename Small, typename Large>
auto ScoreSearch::Either(Small small, Large large) {
  try {
    if (small_) return small(*small_);
  } catch (const SmallPointsScale::Overflow&) {
    small_.reset();
  }
  return large(large_ ? *large_ : large_.emplace(expander_, kOptions, tuning_));
}

Bounds<Score> ScoreSearch::Known(PositionView key) {
  return Either([&](auto& search) { return Widened(search.Known(key)); },
                [&](auto& search) { return search.Known(key); });
}

void ScoreSearch::Assume(PositionView key, const Bounds<Score>& bounds) {
  Either(
      [&](auto& search) { search.Assume(key, {Narrowed(bounds.lower), Narrowed(bounds.upper)}); },
      [&](auto& search) { search.Assume(key, bounds); });
}

Bounds<Score> ScoreSearch::Run(PositionView key, const Score& alpha, const Score& beta) {
  return Either(
      [&](auto& search) { return Widened(search.Run(key, Narrowed(alpha), Narrowed(beta))); },
      [&](auto& search) { return search.Run(key, alpha, beta); });
}

}  // namespace zermelo
