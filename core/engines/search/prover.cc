#include "core/engines/search/prover.h"

#include <algorithm>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "core/engines/search/bit_weights.h"
#include "core/game/run_kernel.h"

namespace zermelo {

Prover::Prover(Expander& expander, WinnerTable& table)
    : expander_(expander), table_(table), charge_(expander.budget()) {
  charge_.Add(sizeof(Stack));
  stack_ = std::make_unique_for_overwrite<Stack>();
  job_.nodes = stack_->nodes.data();
  job_.words = stack_->words.data();
  job_.keeps_turn = expander.key_shape().has_turn;
}

const ProofJob& Prover::Run(PositionView key, bool needs_win, const Ordering& ordering,
                            bool searches) {
  constexpr size_t kMostPlies = 32;  // The kernel recurses.
  constexpr size_t kPositionsPerEntry = 4;
  if (key.size() > ProofJob::kMostWords) {
    job_.counts = {};
    job_.answer = 0;
    job_.is_ranked = false;
    return job_;
  }
  std::ranges::copy(key, job_.words);
  job_.root_size = key.size();
  job_.needs_win = needs_win;
  job_.table = table_.view();
  job_.depth = static_cast<size_t>(ordering.replies);
  job_.backwards = ordering.ties == Ordering::Ties::kBackwards;
  job_.weights = ordering.ties == Ordering::Ties::kWeighed ? &ordering.weights->sums() : nullptr;
  job_.height = searches ? kMostPlies : 0;
  job_.most_made = table_.entries().most_uncounted();
  job_.most_positions = kPositionsPerEntry * job_.most_made;
  const absl::Cleanup count = [&] { table_.entries().Count(std::exchange(job_.made, 0)); };
  RunKernel(expander_.referee(), expander_.traits(), job_);
  return job_;
}

std::span<const ProofJob::Node> Prover::SortOpenMoves() const {
  const ProofJob::Node& root = job_.nodes[0];
  const std::span moves(job_.nodes + root.children, root.open);
  if (moves.size() > 1) std::ranges::sort(moves, {}, &ProofJob::Node::rank);
  return moves;
}

PositionView Prover::TargetOf(const ProofJob::Node& move) const {
  const size_t words = expander_.traits().position_words;
  return {job_.words + move.start, words != 0 ? words : move.size};
}

}  // namespace zermelo
