#pragma once

#include <cstdint>
#include <optional>

#include "core/base/integer.h"
#include "core/base/word_index.h"

namespace zermelo {

// What a position is worth to one player, in a word. Equal values have equal words, and the other
// player's is the negative.
//
// In a win/loss game, a win in n plies is kBest - n and a draw 0. In a scored game it is the score,
// and kBest is infinity. A score of that size or more is kBest plus its number in a ValueScale.
using Worth = int64_t;

inline constexpr Worth kBest = Worth{1} << 61;
inline constexpr Worth kWorst = -kBest;

inline int SignOfWorth(Worth worth) {
  return static_cast<int>(worth > 0) - static_cast<int>(worth < 0);
}

// The arithmetic of one game's values. Not thread-safe.
class ValueScale {
 public:
  ValueScale(bool is_scored, Budget& budget) : is_scored_(is_scored), big_(0, budget) {}

  bool is_scored() const { return is_scored_; }

  // Of points, or of an outcome as a Referee gives it.
  Worth Of(const Integer& score) {
    if (!is_scored_) return score.sign() * kBest;
    return score.is_small() && IsPlain(score.small()) ? score.small() : OfBig(score);
  }
  // In a scored game. Nothing for an infinity.
  std::optional<Integer> ScoreOf(Worth worth) const;

  bool Less(Worth a, Worth b) const { return IsBig(a) || IsBig(b) ? BigLess(a, b) : a < b; }
  Worth Max(Worth a, Worth b) const { return Less(a, b) ? b : a; }

  // The worth of a move that gains these points, and leads to a position worth `after`.
  Worth Before(Worth after, Worth gain) {
    return is_scored_ ? Sum(after, gain) : after - SignOfWorth(after);
  }
  // The least that the position must be worth, for the move to be worth `need`.
  Worth After(Worth need, Worth gain) {
    return is_scored_ ? Sum(need, -gain) : need + SignOfWorth(need);
  }

  // An infinity stays as it is.
  Worth Sum(Worth worth, Worth gain) {
    if (gain == 0 || worth == kBest || worth == kWorst) return worth;
    if (IsPlain(worth) && IsPlain(gain) && IsPlain(worth + gain)) return worth + gain;
    return Of(*ScoreOf(worth) + *ScoreOf(gain));
  }

 private:
  static bool IsPlain(Worth worth) { return worth > kWorst && worth < kBest; }
  static bool IsBig(Worth worth) { return worth < kWorst || worth > kBest; }
  Worth OfBig(const Integer& score);
  bool BigLess(Worth a, Worth b) const;

  bool is_scored_;
  WordIndex big_;
};

}  // namespace zermelo
