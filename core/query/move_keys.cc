#include "core/query/move_keys.h"

#include "core/game/sum.h"

namespace zermelo {

MoveKeys::MoveKeys(const GameInstance& instance) : is_sum_(instance.game().part_game() != nullptr) {
  if (RulesOfPart(instance.game()).traits().has_symmetry)
    referee_ = instance.rules().NewReferee(instance.budget());
}

Position MoveKeys::KeyOf(const Step& move) {
  Position key = move.packed;
  if (is_sum_) {
    CanonicalizeSum(referee_.get(), key, parts_);
  } else if (referee_ != nullptr) {
    referee_->Canonicalize(key);
  }
  AppendInteger(move.points, key);
  return key;
}

}  // namespace zermelo
