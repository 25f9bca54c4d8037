#pragma once

#include <cstdint>

#include "core/rules/ir/word.h"

namespace zermelo::rules {

inline constexpr Word kUnknownWord = WordOf(Outcome::kUnknown);

// What a game's ending, which is not UNKNOWN, is worth to the player whose turn it is.
constexpr int64_t ScoreOf(Outcome outcome, uint64_t turn) {
  if (outcome == Outcome::kDraw) return 0;
  if (outcome == Outcome::kFirst || outcome == Outcome::kSecond) {
    return (outcome == Outcome::kFirst) == (turn == 0) ? 1 : -1;
  }
  return outcome == Outcome::kWin ? 1 : -1;
}

// The same for whatever `result` or `stuck` gives. Returns false if it is UNKNOWN, or no score
// within 62 bits.
inline bool SmallScoreOf(Word ending, uint64_t turn, int64_t& score) {
  if (IsImmediate(ending)) {
    score = SmallValue(ending);
    return true;
  }
  if (HasTag(ending, Tag::kOutcome)) {
    score = ScoreOf(static_cast<Outcome>(NumberOf(ending)), turn);
    return ending != kUnknownWord;
  }
  if (!Is(ending, Object::Kind::kRecord)) return false;
  const Word* points = ObjectOf(ending).items;
  score = SmallValue(points[turn]) - SmallValue(points[1 - turn]);
  return IsImmediate(points[0] | points[1]) && FitsSmall(score);
}

}  // namespace zermelo::rules
