#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "core/query/piece.h"
#include "core/query/sweep.h"
#include "core/query/sweep/grid.h"

namespace zermelo {

// How far each of the first few ranges is from its start.
using Offsets = absl::InlinedVector<int64_t, 4>;

// The time that a cursor may take to look ahead. Slower settings are left to their own cells.
inline constexpr std::chrono::milliseconds kPatienceAhead{500};

// Goes through the cells of a Grid in order, like an odometer. It starts before the first. Not
// thread-safe.
class Cursor {
 public:
  // All must outlive it. The ends of ranges are worked out on `budget`, and the values that a cell
  // asks for on `cell_budget`.
  Cursor(const Grid& grid, Budget& budget, Budget& cell_budget);
  Cursor(const Grid& grid, Budget& budget) : Cursor(grid, budget, budget) {}

  // Each returns false, from then on, once there are no more cells. They throw Error if the end of
  // a range cannot be worked out.
  bool Next() { return Turn(grid_.ranges().size()); }
  bool NextRow() { return Turn(grid_.ranges().size() - 1); }  // There must be a range.
  bool NextRun() { return Turn(grid_.outer_ranges()); }
  bool NextFamily() { return Turn(grid_.family_ranges()); }
  // As Next, `cells` times.
  bool Skip(uint64_t cells);
  // To the first cell past `mark`, for a cursor that has not moved. Runs and families count from
  // it.
  bool NextAfter(const Mark& mark);

  // Sets the first ranges, forwards or back, without counting runs. If that is not all of them,
  // only Seek and LastOffset may follow. REQUIRES: each offset is within its range.
  void Seek(const Offsets& offsets);
  Offsets offsets() const;
  // Of the cells up to `through` that have the same first `rank` ranges. It is -1 if the next range
  // is empty.
  int64_t LastOffset(size_t rank, const Mark& through);
  // Whether it is plain that, from here on, fewer than `cells` have the same first `ranges` ranges.
  bool HasFewerCells(size_t ranges, int64_t cells) const;

  // After every cell that has the same first `ranges` ranges as this one.
  Mark MarkAfter(size_t ranges) const;
  bool IsPast(const Mark& mark) const;

  // The cell's run and family, counted from 1. They are 0 before the first.
  uint64_t run() const { return run_; }
  uint64_t family() const { return family_; }
  // Roughly how much of the grid is behind, this cell included.
  double fraction() const;

  // Is worked out only when it is asked for.
  const Datum& ValueOf(size_t axis) { return ValueOf(axis, for_cells_); }
  NamedData Parameters();
  const NamedData& Fields();
  int turn();

  // The value of each range.
  std::vector<Integer> At() const;
  // "a=1 b=2".
  std::string Where() const;

  // The ranges as they begin, for a cursor that has not moved and will not.
  std::vector<SweepHeading::Range> Peek() &&;

 private:
  struct RangeCounter {
    Integer first;
    int64_t size = 0;
    int64_t offset = 0;

    Integer value() const { return first + offset; }
  };

  using Evaluators = std::vector<std::vector<Evaluator>>;  // For each axis's formulas.

  bool Turn(size_t ranges);
  void Rewind(size_t rank);
  Integer EndOf(size_t axis, size_t end);
  void Forget(size_t rank);
  const Datum& ValueOf(size_t axis, Evaluators& evaluators) {
    return values_[axis] ? *values_[axis] : ComputeValue(axis, evaluators);
  }
  const Datum& ComputeValue(size_t axis, Evaluators& evaluators);
  Datum Evaluate(size_t axis, size_t formula, Evaluators& evaluators);

  const Grid& grid_;
  Budget& budget_;
  Evaluators for_ranges_;
  Evaluators for_cells_;
  std::vector<std::optional<Datum>> values_;
  std::vector<size_t> items_;           // In each of values_, or 0.
  std::vector<RangeCounter> counters_;  // For each range.
  NamedData fields_;
  std::vector<std::pair<size_t, Datum*>> field_axes_;  // Each with its place in fields_.
  size_t set_ = 0;                                     // How many counters show a value.
  uint64_t run_ = 0;
  uint64_t family_ = 0;
  bool ended_ = false;
};

}  // namespace zermelo
