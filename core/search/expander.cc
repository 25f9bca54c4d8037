#include "core/search/expander.h"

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

void Expander::AddMoves(PositionView key, MoveList& moves, size_t first, size_t most) {
  constexpr uint64_t kVisitsPerReport = 256;
  budget_.Poll();
  if (first == 0 && ++unreported_ >= kVisitsPerReport) ReportVisits();
  unmerged_.Truncate(0);
  MoveList& made = traits_.has_symmetry ? unmerged_ : moves;
  const uint64_t mask = key_shape_.has_turn ? ~uint64_t{0} : ~uint64_t{1};
  referee_->MovesFrom(key, first, [&made, &most, mask, turn = TurnOf(key)](const MoveView& move) {
    made.Add(move.target, move.points, TurnOf(move.target) == turn);
    made.mutable_target(made.size() - 1)[0] &= mask;
    return --most > 0;
  });
  for (size_t i = 0; i < unmerged_.size(); ++i) {
    moves.Add(KeyOf(unmerged_.target(i)), unmerged_.points(i), unmerged_.goes_again(i));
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
