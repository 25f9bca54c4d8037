#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/engines/heaps/sparse_space.h"

namespace zermelo {

// The Grundy values of a heap game. It works them out in order, until a theorem proves that they
// repeat. If a call throws, what was kept is still true. Not thread-safe.
class HeapValues {
 public:
  struct Period {
    bool operator==(const Period&) const = default;

    int64_t length;
    int64_t from;  // The least heap from which it holds.
  };

  // Both must outlive it.
  HeapValues(const HeapRules& rules, Budget& budget)
      : rules_(rules), budget_(budget), space_(rules, budget) {}

  // Works out the values of the heaps below `end`, unless it proves the period first.
  void Extend(int64_t end);
  const std::optional<Period>& period() const { return period_; }

  bool Knows(int64_t heap) const { return heap < space_.size() || period_; }
  // REQUIRES: Knows(heap). Any number of threads may do this at once.
  uint32_t At(int64_t heap) const {
    return space_.At(
        heap < space_.size() ? heap : period_->from + (heap - period_->from) % period_->length);
  }
  uint32_t Of(int64_t heap) {
    Extend(heap + 1);
    return At(heap);
  }

  // That of which heaps are lost. REQUIRES: period().
  Period PeriodOfWinners() const;

  const HeapRules& rules() const { return rules_; }

 private:
  std::optional<Period> FindPeriod() const;

  const HeapRules& rules_;
  Budget& budget_;
  SparseSpace space_;
  std::optional<Period> period_;
  int64_t checked_ = 0;  // The size at the last look for a period.
};

}  // namespace zermelo
