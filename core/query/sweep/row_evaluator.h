#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "core/query/sweep/row_program.h"
#include "core/rules/columns/column_machine.h"

namespace zermelo {

// Neighbouring cells that differ only in the last range.
struct CellRow {
  Offsets offsets;    // Of the first.
  int64_t first = 0;  // The last range's value there.
  int64_t size = 0;
  int64_t prepared = 0;                    // How many of the first cells can be read.
  absl::InlinedVector<int64_t, 4> axes;    // The value of each of RowProgram::axes.
  absl::InlinedVector<int64_t, 4> fields;  // Likewise for RowLayout::fields, if anything is read.
};

// Neighbouring cells, added up.
struct Stretch {
  uint64_t passed = 0;
  bool is_refused = false;  // They must be solved one by one, and the rest of this is not set.
  uint64_t count = 0;
  Integer sum;
  std::optional<int64_t> shown;  // The value of the last, if that is wanted.
  size_t last_row = 0;
  int64_t last_cell = 0;  // In that row.
};

// Runs a RowProgram on several threads. Not thread-safe.
class RowEvaluator {
 public:
  RowEvaluator(RowProgram program, const SweepPlan& plan, int threads, Budget& budget);

  const RowProgram& program() const { return program_; }

  // How many of the row's first cells it takes to include all that may need an array.
  int64_t CellsToPrepare(const CellRow& row);

  // The cells in order. It stops short if that takes many stretches.
  std::vector<Stretch> Evaluate(std::span<const CellRow> rows);

 private:
  rules::ColumnMachine& MachineOf(int worker);
  void RunBlock(const CellRow& row, int64_t from, int64_t size,
                rules::ColumnMachine& machine) const;
  void AddBlock(const rules::ColumnMachine& machine, size_t row, int64_t from, int64_t size,
                std::optional<int64_t>& best, std::vector<Stretch>& stretches) const;

  const RowProgram program_;
  bool shows_;   // It gives each cell's value.
  int extreme_;  // Or only those that beat all before them, as in SweepPlan. Or else their sum.
  Budget& budget_;
  std::vector<std::unique_ptr<rules::ColumnMachine>> machines_;  // For each thread.
};

}  // namespace zermelo
