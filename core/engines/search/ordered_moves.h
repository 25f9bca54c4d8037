// The parts of AlphaBeta that follow an Ordering, for alpha_beta.cc.

#pragma once

#include <memory>
#include <utility>

#include "core/engines/search/alpha_beta.h"
#include "core/game/run_kernel.h"

namespace zermelo {

// Returns false if the position has too many moves for the kernel.
template <typename Table>
bool AlphaBeta<Table>::MakeMovesByKernel(Frame& frame, const Ordering& ordering)
  requires kKeepsCodes
{
  if (job_ == nullptr) job_ = std::make_unique<LookAheadJob>();
  LookAheadJob& job = *job_;
  job.key = KeyWords(KeyOf(frame));
  job.needs_win = frame.beta > 0;
  job.keeps_turn = expander_.key_shape().has_turn;
  job.depth = static_cast<size_t>(ordering.replies);
  job.table = table_.view();
  RunKernel(expander_.referee(), expander_.traits(), job);
  const LookAheadJob::Ply& ply = job.plies[0];
  if (ply.overflows) return false;
  positions_ += job.counts.positions - 1;
  effort_.work +=
      kExpansionWork * job.counts.positions + kMoveWork * job.counts.moves + job.counts.probes;
  effort_.failures += job.counts.failures;
  expander_.CountVisits(job.counts.positions);

  if (ply.Best() != 0) frame.best = WinnerTable::Decode(ply.Best());
  frame.resume_at = kNoMore;
  if (ply.cut != 0 && job.depth == 0) return true;
  const bool is_root = frames_.size() == 1;  // A listener knows its moves by their places.
  sorter_.Clear();
  for (size_t i = 0; i < ply.count; ++i) {
    const LookAheadJob::Move& move = ply.moves[i];
    const PositionView target(&ply.words[move.start], move.size);
    if (move.is_news) {
      table_.Tighten(target, WinnerTable::Decode(move.code), /*work=*/1,
                     uncounted_);  // If it fits.
      if (uncounted_ == PositionTable::kMostUncounted)
        table_.entries().Count(std::exchange(uncounted_, 0));
    }
    if (ply.cut != 0) continue;
    if (!move.is_settled) sorter_.Add(moves_.size(), move.replies);
    if (!move.is_settled || is_root) moves_.Add(target, 0, move.again);
  }
  sorter_.Sort(ordering, moves_, untried_);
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
