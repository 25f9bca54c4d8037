#pragma once

#include <bitset>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "core/base/array.h"
#include "core/rules/columns/column_program.h"
#include "core/rules/columns/interval.h"

namespace zermelo::rules {

// Runs a ColumnProgram on one block of lanes after another. Each thread has its own.
class ColumnMachine {
 public:
  static constexpr size_t kMostLanes = 1024;

  struct Total {
    int64_t count = 0;
    int64_t sum = 0;
  };

  // It works out the `outputs`, and whatever may fail. The program must outlive it, unchanged.
  ColumnMachine(const ColumnProgram& program, std::span<const Column> outputs, Budget& budget);
  ColumnMachine(const ColumnMachine&) = delete;
  ColumnMachine& operator=(const ColumnMachine&) = delete;

  // Begins a block. Every input must then be set, unless it was last set to one value. With no
  // lanes, running it gives only bounds.
  void Begin(size_t lanes);
  void SetValue(Column input, int64_t value);
  // Each lane has 1 more than the one before. REQUIRES: `bounds` has a number for each.
  void SetRising(Column input, Interval bounds);
  // Fill in the lanes, and then call SetFilled.
  std::span<int64_t> LanesToFill(Column input) { return {columns_[input].own, lanes_}; }
  void SetFilled(Column input);
  void Run();

  bool has_failures() const { return has_failures_; }
  bool has_failed(size_t lane) const { return failed_[lane]; }
  Interval bounds(Column column) const { return columns_[column].bounds; }
  int64_t at(Column column, size_t lane) const { return columns_[column].at(lane); }
  // Of the lanes in which `kept` is not 0, unless the sum might overflow.
  std::optional<Total> AddUp(Column kept, Column addend) const;

 private:
  struct Values {
    int64_t at(size_t lane) const { return lanes[lane & mask]; }

    int64_t* own = nullptr;
    const int64_t* lanes = nullptr;  // Its own, or those of the arm that a select always takes.
    size_t mask = 0;                 // Is 0 if all are equal. Then only a few are stored.
    Interval bounds;
  };

  void RunStep(const ColumnProgram::Step& step, Column column);
  void RunSelect(const ColumnProgram::Step& step, Column column);
  void RunByLane(const ColumnProgram::Step& step, Column column);
  // Returns whether its own lanes must now be written.
  bool SetBounds(Column column, Interval bounds);

  const ColumnProgram& program_;
  std::vector<Column> live_;  // The steps to run.
  ChargedVector<int64_t> storage_;
  std::vector<Values> columns_;
  size_t lanes_ = 0;
  std::bitset<kMostLanes> failed_;
  bool has_failures_ = false;
};

}  // namespace zermelo::rules
