#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>

#include "core/base/budget.h"
#include "core/engines/graph/expander.h"
#include "core/engines/search/ordering.h"
#include "core/kernels/proof.h"
#include "core/tables/winner_table.h"

namespace zermelo {

// Runs the kernel of core/kernels/proof.h for one thread.
class Prover {
 public:
  Prover(Expander& expander, WinnerTable& table);

  // Unless it `searches`, it only looks ahead. What it gives lasts until the next call.
  // REQUIRES: the thread has counted all the entries that it has made.
  const ProofJob& Run(PositionView key, bool needs_win, const Ordering& ordering, bool searches);

  // Of the last key, best first. REQUIRES: ProofJob::is_ranked, and no answer.
  std::span<const ProofJob::Node> SortOpenMoves() const;
  PositionView TargetOf(const ProofJob::Node& move) const;

 private:
  // Little of it is ever touched.
  struct Stack {
    std::array<ProofJob::Node, ProofJob::kMostNodes> nodes;
    std::array<uint64_t, ProofJob::kMostWords> words;
  };

  Expander& expander_;
  WinnerTable& table_;
  MemoryCharge charge_;
  std::unique_ptr<Stack> stack_;
  ProofJob job_;
};

}  // namespace zermelo
