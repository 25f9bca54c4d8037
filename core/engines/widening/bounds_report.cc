#include "core/engines/widening/bounds_report.h"

#include "core/base/known.h"

namespace zermelo {

BoundsReport::BoundsReport(BoundsGraph& graph, PositionView position, ProofListener& listener)
    : graph_(graph),
      listener_(listener),
      turn_(TurnOf(position)),
      id_(graph.Add(position)),
      options_(graph.budget()),
      targets_(graph.budget()) {
  if (graph[id_].is_frontier()) graph.Expand(id_);
  if (graph[id_].state == BoundsGraph::State::kExpanded) options_ = graph.OptionsAt(position);
  for (const BoundsGraph::Option& option : options_) targets_.push_back(option.target);
  is_sent_.resize(options_.size());
}

void BoundsReport::Send() {
  ValueScale& scale = graph_.scale();
  if (!options_.empty()) graph_.BackUp(id_);
  if (scale.is_scored()) {
    const auto& sure = graph_[id_].sure;
    listener_.OnBounds(scale.ScoreOf(sure[turn_]), scale.ScoreOf(-sure[1 - turn_]));
  } else {
    SendOutcomes();
  }
  for (size_t i = 0; i < options_.size(); ++i) {
    const Worth lower = graph_.Lower(options_[i], turn_);
    const Worth upper = graph_.Upper(options_[i], turn_);
    const bool is_known =
        scale.is_scored() ? lower == upper : SignOfWorth(lower) == SignOfWorth(upper);
    if (!is_known || is_sent_[i]) continue;
    is_sent_[i] = true;
    listener_.OnMove(i, scale.is_scored() ? *scale.ScoreOf(lower) : SignOfWorth(lower));
  }
}

void BoundsReport::SendOutcomes() {
  const auto sure = graph_[id_].sure;
  for (const int player : {0, 1}) {
    const Worth others = sure[1 - player];
    if (sure[player] > 0) listener_.OnWin(player);
    if (others >= 0) {
      listener_.OnNoWin(player, Known::kNever);
    } else if (others - kWorst > 1) {
      listener_.OnNoWin(player, others - kWorst - 1);
    }
  }
}

}  // namespace zermelo
