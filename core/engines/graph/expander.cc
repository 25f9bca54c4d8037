#include "core/engines/graph/expander.h"

#include <utility>

namespace zermelo {

Expander::Expander(std::unique_ptr<Referee> referee, const Traits& traits, Turn turn,
                   Budget& budget)
    : turn_(turn),
      referee_(std::move(referee)),
      traits_(traits),
      key_shape_{.words = traits.position_words,
                 .has_turn = turn == Turn::kKeep || traits.turn_matters},
      budget_(budget),
      unmerged_(budget) {}

Expander::Expander(const Game& game, Turn turn, Budget& budget)
    : Expander(game.NewReferee(budget), game.traits(), turn, budget) {
  game_ = &game;
  if (const std::optional<Storage> storage = game.storage(); storage && key_shape_.words > 0) {
    key_shape_.last_bits = storage->fixed_bits - 64 * (key_shape_.words - 1);
  }
}

Position Expander::KeyOf(PositionView position) {
  Position key = CopyOf(position);
  if (traits_.has_symmetry) referee_->Canonicalize(key);
  if (!key_shape_.has_turn) key[0] &= ~uint64_t{1};
  return key;
}

void Expander::AddFirstMove(PositionView key, MoveList& moves) {
  CountVisits(1);
  unmerged_.Truncate(0);
  referee_->Moves(key, [&](const MoveView& move) {
    ListMove(key, move, key_shape_.has_turn, traits_.has_symmetry ? unmerged_ : moves);
    return false;
  });
  Merge(moves);
}

void Expander::AddSymmetricMoves(PositionView key, MoveList& moves, size_t first) {
  unmerged_.Truncate(0);
  referee_->ListMoves(key, first, key_shape_.has_turn, unmerged_);
  Merge(moves);
}

void Expander::Merge(MoveList& moves) {
  for (size_t i = 0; i < unmerged_.size(); ++i) {
    const PositionView target = unmerged_.target(i);
    merging_.resize(target.size());
    for (size_t word = 0; word < target.size(); ++word) merging_[word] = target[word];
    referee_->Canonicalize(merging_);
    moves.Add(merging_, unmerged_.points(i), unmerged_.goes_again(i));
  }
}

std::optional<Integer> Expander::Expand(PositionView key, MoveList& moves) {
  if (std::optional<Integer> result = referee_->Result(key)) {
    budget_.Poll();
    ++unreported_;
    return result;
  }
  const size_t before = moves.size();
  AddMoves(key, moves);
  if (moves.size() == before) return referee_->Stuck(key);
  return std::nullopt;
}

void Expander::ReportVisits() {
  if (unreported_ > 0) budget_.progress().AddPositions(std::exchange(unreported_, 0));
}

}  // namespace zermelo
