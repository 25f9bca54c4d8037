#pragma once

#include <algorithm>
#include <cstdint>

#include "core/query/symmetry/check.h"

namespace zermelo {

// Chooses how hard each cell of a sweep tries to prove `canonical`. Listing a game that turns out
// to be too large is wasted, so while that keeps happening it tries briefly, and ever more seldom.
class ProofBackoff {
 public:
  SymmetryCheck::Effort Next() {
    using enum SymmetryCheck::Effort;
    if (skips_ == 0) return failures_ == 0 ? kFull : kBrief;
    --skips_;
    return kNone;
  }

  void Learn(SymmetryCheck::Effort effort, bool is_proved) {
    constexpr int kFailuresBeforeSkipping = 8;
    if (effort == SymmetryCheck::Effort::kNone) return;
    failures_ = is_proved ? std::min(failures_, 1) : failures_ + 1;
    const int doublings = std::min(failures_ - kFailuresBeforeSkipping, 40);
    skips_ = doublings < 0 ? 0 : uint64_t{1} << doublings;
  }

 private:
  int failures_ = 0;
  uint64_t skips_ = 0;
};

}  // namespace zermelo
