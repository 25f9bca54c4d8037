#pragma once

#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

#include "core/query/sweep/cell_solver.h"
#include "core/rules/columns/column_program.h"

namespace zermelo {

// How the rows of a sweep, which are cells that differ only in the last range, lie in an array.
struct RowLayout {
  explicit RowLayout(const SweepPlan& plan);

  // While this many of the first ranges stay as they are, starts differ only in `fields`.
  size_t fixed_ranges = 0;
  // The last is set to the last range. There are none if rows cannot be read.
  std::vector<FieldInt> fields;
  std::vector<size_t> axes;  // That set them.
};

// The expressions of a sweep, with a lane for each cell of a row. It serves while the layout's
// fixed ranges stay as they are, and its readers last.
struct RowProgram {
  // For the cursor's cell. It uses the game and its arrays only if `solver` has an instance. Gives
  // nothing if every cell would be refused. Throws Error and Asymmetry.
  static std::optional<RowProgram> For(const SweepPlan& plan, const RowLayout& layout,
                                       Cursor& cursor, CellSolver& solver);

  rules::ColumnProgram columns;
  // The inputs: the last range, axes that are the same along a row, and values from arrays.
  rules::Column last_range = columns.NewInput();
  std::vector<std::pair<size_t, rules::Column>> axes;
  std::vector<std::pair<RowReader*, rules::Column>> readers;

  rules::Column reads = rules::ColumnProgram::kZero;  // Whether the cell needs an array.
  rules::Column kept = rules::ColumnProgram::kOne;
  rules::Term value;
};

}  // namespace zermelo
