#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/query/settings.h"
#include "core/rules/formula.h"

namespace zermelo {

// The settings of a sweep, checked. Immutable, so threads may share it.
//
// Its cells fall into runs: neighbouring cells that are sure to have the same parameters. Runs fall
// into families, which keep together the runs that come back to the same parameters.
class Grid {
 public:
  struct Axis {
    Variable variable;
    Role role = Role::kUnknown;
    // One of: a value that is the same in every cell, an expression, or two for the ends of a
    // range.
    std::optional<Datum> constant;
    std::vector<Formula> formulas;
    std::vector<bool> follows;  // For each earlier axis: whether this one's value rests on it.

    bool is_range() const { return formulas.size() == 2; }
  };

  // Throws Error for a bad setting, but for a name that nothing uses.
  Grid(const Outline& outline, std::span<const Setting> settings, Budget& budget);

  const std::vector<Axis>& axes() const { return axes_; }
  const std::vector<Variable>& variables() const { return variables_; }  // One for each axis.
  const std::vector<size_t>& ranges() const { return ranges_; }          // The axes that are.
  // How many of the ranges stay as they are throughout a run.
  size_t outer_ranges() const { return outer_ranges_; }
  // The same for a family.
  size_t family_ranges() const { return family_ranges_; }
  // Whether runs are likely to come back to the parameters of earlier ones.
  bool parameters_recur() const { return parameters_recur_; }

  // How many of the first ranges it takes to settle the value of this axis.
  size_t RangesBehind(size_t axis) const;
  // Whether this axis is a range, or its value rests on one.
  bool Varies(size_t axis) const { return RangesBehind(axis) > 0; }
  // Whether a later setting uses the name of this axis.
  bool IsUsed(size_t axis) const;

 private:
  // Adds the first of the settings that has no axis yet.
  void Add(const Outline& outline, std::span<const Setting> settings, Budget& budget);
  void FindRuns();

  std::vector<Axis> axes_;
  std::vector<Variable> variables_;
  std::vector<size_t> ranges_;
  size_t outer_ranges_ = 0;
  size_t family_ranges_ = 0;
  bool parameters_recur_ = false;
};

}  // namespace zermelo
