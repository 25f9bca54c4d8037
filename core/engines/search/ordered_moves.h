// The parts of AlphaBeta that follow an Ordering, for alpha_beta.cc.

#pragma once

#include <memory>
#include <utility>

#include "core/engines/search/alpha_beta.h"

namespace zermelo {

// Answers the position, or lists the moves that are left to search. Returns false if the kernel can
// do neither. The root's moves are all searched here, so that a listener hears of each.
template <typename Table>
bool AlphaBeta<Table>::MakeMovesByKernel(Frame& frame, const Ordering& ordering)
  requires kKeepsCodes
{
  if (prover_ == nullptr) prover_ = std::make_unique<Prover>(expander_, table_);
  if (marks_ != nullptr) MarkBusy(0);
  table_.entries().Count(std::exchange(uncounted_, 0));
  const bool is_root = frames_.size() == 1;
  const ProofJob& job = prover_->Run(KeyOf(frame), frame.beta > 0, ordering, /*searches=*/!is_root);
  const ProofJob::Counts& counts = job.counts;
  positions_ += counts.positions;
  effort_.work += kExpansionWork * counts.positions + kMoveWork * counts.moves +
                  kProbeWork * counts.probes + kStoreWork * counts.stores;
  effort_.failures += counts.failures;
  expander_.CountVisits(counts.positions);
  if (job.answer == 0 && !job.is_ranked) return false;

  frame.resume_at = kNoMore;
  const uint32_t best = job.answer != 0 ? job.answer : job.nodes[0].best;
  if (best != 0) frame.best = WinnerTable::Decode(best);
  if (job.answer != 0) return true;
  for (const ProofJob::Node& move : prover_->SortOpenMoves()) {
    untried_.push_back(moves_.size());
    moves_.Add(prover_->TargetOf(move), 0, move.again);
    if (is_root) root_indices_.push_back(move.index);
  }
  frame.first_put_off = untried_.size();
  return true;
}

template <typename Table>
void AlphaBeta<Table>::SortMoves(const Frame& frame, const Ordering& ordering) {
  if (untried_.size() < frame.first_untried + 2) return;
  const size_t end = moves_.size();
  sorter_.Clear();
  for (size_t place = frame.first_untried; place < untried_.size(); ++place) {
    if (ordering.replies != Ordering::Replies::kIgnored) {
      expanding_.Truncate(0);
      expanding_.Append(moves_.target(untried_[place]));
      expander_.AddMoves(expanding_, moves_);
      effort_.work += kExpansionWork + kMoveWork * (moves_.size() - end);
    }
    sorter_.Add(untried_[place], moves_.size() - end);
    moves_.Truncate(end);
  }
  untried_.Truncate(frame.first_untried);
  sorter_.Sort(ordering, moves_, untried_);
}

}  // namespace zermelo
