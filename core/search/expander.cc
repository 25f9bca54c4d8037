#include "core/search/expander.h"

#include <utility>

namespace zermelo {

Expander::Expander(std::unique_ptr<Referee> referee, const Traits& traits, Turn turn,
                   Budget& budget)
    : referee_(std::move(referee)),
      traits_(traits),
      first_word_mask_(turn == Turn::kKeep || traits.turn_matters ? ~uint64_t{0} : ~uint64_t{1}),
      budget_(budget),
      moves_(budget),
      spare_(budget) {}

Position Expander::KeyOf(PositionView position) {
  Position key = CopyOf(position);
  if (traits_.has_symmetry) referee_->Canonicalize(key);
  key[0] &= first_word_mask_;
  return key;
}

const MoveList& Expander::Moves(PositionView key, size_t first, size_t most) {
  constexpr uint64_t kVisitsPerReport = 64;
  budget_.Poll();
  if (first == 0 && ++unreported_ >= kVisitsPerReport) ReportVisits();
  moves_.Truncate(0);
  referee_->MovesFrom(key, first, [&](const MoveView& move) {
    moves_.Add(move.target, move.points, TurnOf(move.target) == TurnOf(key));
    moves_.mutable_target(moves_.size() - 1)[0] &= first_word_mask_;
    return moves_.size() < most;
  });
  if (traits_.has_symmetry) CanonicalizeTargets();
  return moves_;
}

std::optional<Integer> Expander::Expand(PositionView key) {
  if (std::optional<Integer> result = referee_->Result(key)) {
    budget_.Poll();
    ++unreported_;
    moves_.Truncate(0);
    return result;
  }
  if (Moves(key).empty()) return referee_->Stuck(key);
  return std::nullopt;
}

void Expander::ReportVisits() {
  if (unreported_ > 0) budget_.progress().AddPositions(std::exchange(unreported_, 0));
}

void Expander::CanonicalizeTargets() {
  spare_.Truncate(0);
  for (size_t i = 0; i < moves_.size(); ++i) {
    spare_.Add(KeyOf(moves_.target(i)), moves_.points(i), moves_.goes_again(i));
  }
  std::swap(moves_, spare_);
}

}  // namespace zermelo
