#include "core/engines/minimax/value_scale.h"

#include <cstdlib>

#include "core/game/position.h"

namespace zermelo {

std::optional<Integer> ValueScale::ScoreOf(Worth worth) const {
  if (IsPlain(worth)) return worth;
  if (!IsBig(worth)) return std::nullopt;
  Words words = big_[static_cast<WordIndex::Id>(std::abs(worth) - kBest - 1)];
  const Integer size = TakeInteger(words);
  return worth > 0 ? size : -size;
}

Worth ValueScale::OfBig(const Integer& score) {
  Position words;
  AppendInteger(score > 0 ? score : -score, words);
  return score.sign() * (kBest + 1 + big_.Add(words).id);
}

bool ValueScale::BigLess(Worth a, Worth b) const {
  if (a == kWorst || b == kBest) return true;
  return a != kBest && b != kWorst && ScoreOf(a) < ScoreOf(b);
}

}  // namespace zermelo
