#include "core/query/proof_reporter.h"

#include <string>
#include <utility>

namespace zermelo {

void ProofReporter::OnBounds(const std::optional<Integer>& at_least,
                             const std::optional<Integer>& at_most) {
  Known known;
  if (at_least) known.score_at_least = MarginWith(*at_least);
  if (at_most) known.score_at_most = MarginWith(*at_most);
  if (TurnOf(position_) == 1) std::swap(known.score_at_least, known.score_at_most);
  Post(std::move(known));
}

void ProofReporter::OnLosingMove(size_t index) {
  // The canonical position's moves may be in another order.
  if (!instance_.traits().has_symmetry) OnMove(index, kLoss);
}

void ProofReporter::OnMove(size_t index, const Integer& score) {
  if (index >= Known::kMostMoves) return;
  std::string label = instance_.referee().LabelOf(position_, index);
  Post({.moves = {{std::move(label), MarginWith(score).sign()}}});
}

void ProofReporter::OnWin(int turn) { Post({.sign = turn == 0 ? 1 : -1}); }

void ProofReporter::OnNoWin(int turn, uint64_t plies) {
  Known known;
  known.no_win_within.at(turn) = plies;
  Post(std::move(known));
}

void ProofReporter::OnValue(const Value& value) {
  if (instance_.traits().scored) OnBounds(value.score, value.score);
  Post({.sign = MarginWith(value.score).sign()});
}

void ProofReporter::Post(Known known) {
  known.turn = TurnOf(position_);
  instance_.budget().progress().AddKnown(known);
}

}  // namespace zermelo
