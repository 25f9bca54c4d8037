#pragma once

#include <cstdint>
#include <optional>

#include "core/query/game_instance.h"
#include "core/query/sweep/plan.h"
#include "core/tables/positions/position_set.h"

namespace zermelo {

// A position that has been picked out of a set. They are ordered by depth, and then by
// ComparePositions.
struct PickedPosition {
  PickedPosition(const PositionBatch& batch, size_t i);

  bool IsAfter(uint32_t other_depth, PositionView other) const {
    return depth != other_depth ? depth > other_depth
                                : std::is_gt(ComparePositions(position, other));
  }
  void AddTo(PositionBatch& batch) const {
    code == kUnknownCode ? batch.Add(position, kUnknownCode, depth)
                         : batch.AddScored(position, code, depth);
  }

  uint32_t depth;
  Position position;
  Integer code;  // Or its big score.
};

// What a plan without rows has found over the positions that it keeps.
struct PositionTotals {
  uint64_t count = 0;
  uint64_t unknown = 0;  // Those that depend on UNKNOWN, which are left out.
  Integer sum;
  Histogram by;
  std::optional<Integer> best;            // As in BestCell.
  std::optional<PickedPosition> witness;  // The first that has it.
};

// If an expression fails, it throws the Error of the first position at which one does.
PositionTotals AddUpPositions(const SweepPlan& plan, GameInstance& instance,
                              PositionSet& positions);

}  // namespace zermelo
