#pragma once

#include <cstdint>

#include "core/tables/positions/position_set.h"

namespace zermelo {

// Positions in memory that are numbered from 0 in order of depth.
class NumberedPositions : public PositionSet {
 public:
  explicit NumberedPositions(Budget& budget) : starts_(budget, 1) {}

  // Those of the next depth are numbered up to `end`.
  void EndDepth(uint64_t end) { starts_.push_back(end); }

  void Scan(const ScanOptions& options, Visit visit) final;
  bool is_by_depth() const final { return true; }
  uint32_t end_depth() const final { return static_cast<uint32_t>(starts_.size() - 1); }

 protected:
  uint64_t StartOf(uint32_t depth) const { return starts_[depth]; }

 private:
  // Adds those with these numbers, which have that depth. Thread-safe.
  virtual void Read(uint32_t depth, uint64_t first, uint64_t end, PositionBatch& batch) const = 0;

  Array<uint64_t> starts_;  // Of each depth, and of the end.
};

}  // namespace zermelo
