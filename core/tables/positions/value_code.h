// A position's Value in one word, for the player to move.
//
// In a win/loss game it is 0 for a draw, the distance plus 1 for a win, and the negative of that
// for a loss. In a scored game it is the score, unless that has over 62 bits. Then it is
// kFirstBigScore plus the place at which AppendInteger put the score in a list that goes with the
// code.

#pragma once

#include <cstdint>

#include "core/base/array.h"
#include "core/game/position.h"
#include "core/game/solver.h"

namespace zermelo {

inline constexpr int64_t kFirstBigScore = int64_t{1} << 62;

// These two are in no table. The first is for a value that depends on UNKNOWN. The second is a win
// whose distance does, and its negative is such a loss.
inline constexpr int64_t kUnknownCode = INT64_MIN;
inline constexpr int64_t kUnknownDistanceCode = int64_t{1} << 40;

inline Integer ScoreOfCode(int64_t code, Words big_scores) {
  if (code < kFirstBigScore) return code;
  Words words = big_scores.subspan(code - kFirstBigScore);
  return TakeInteger(words);
}

inline int64_t CodeOfScore(const Integer& score, Array<uint64_t>& big_scores) {
  if (score >= -kFirstBigScore && score < kFirstBigScore) return score.small();
  const int64_t code = kFirstBigScore + std::ssize(big_scores);
  Position words;
  AppendInteger(score, words);
  big_scores.Append(words);
  return code;
}

inline int64_t SignOfCode(int64_t code) { return int64_t{code > 0} - int64_t{code < 0}; }

// These three are for a win/loss game. A draw's distance is -1.
inline bool HasDistance(int64_t code) {
  return code > -kUnknownDistanceCode && code < kUnknownDistanceCode;
}
inline int64_t DistanceOfCode(int64_t code) { return (code < 0 ? -code : code) - 1; }
// A greater one is better for the same side: quick wins first, and quick losses last. It is its own
// inverse.
inline int64_t MeritOfCode(int64_t code) { return SignOfCode(code) * kFirstBigScore - code; }

inline Value ValueOfCode(int64_t code, bool is_scored, Words big_scores) {
  if (is_scored) return {ScoreOfCode(code, big_scores)};
  return code == 0 ? Value{0} : Value{SignOfCode(code), DistanceOfCode(code)};
}

// Positions by their outcome for the player to move, leaving out points already won.
struct ValueCounts {
  bool operator==(const ValueCounts&) const = default;
  ValueCounts& operator+=(const ValueCounts& more) {
    won += more.won;
    lost += more.lost;
    drawn += more.drawn;
    return *this;
  }
  void Add(int64_t sign) {
    won += sign > 0 ? 1 : 0;
    lost += sign < 0 ? 1 : 0;
    drawn += sign == 0 ? 1 : 0;
  }

  uint64_t total() const { return won + lost + drawn; }

  uint64_t won = 0;
  uint64_t lost = 0;
  uint64_t drawn = 0;
};

}  // namespace zermelo
