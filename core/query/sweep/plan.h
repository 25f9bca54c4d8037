#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/query/sweep.h"
#include "core/query/sweep/grid.h"
#include "core/query/sweep/results.h"

namespace zermelo {

// A sweep with everything parsed and checked. Threads may share it.
struct SweepPlan {
  // Where the value of a name in `where` or `value` comes from.
  struct Source {
    enum class Kind { kAxis, kParameter, kField, kTurn, kResult };

    Kind kind;
    size_t index = 0;
  };

  // Throws Error for a bad game, setting or expression.
  SweepPlan(const Setup& setup, const SweepOptions& options, Budget& budget);

  std::shared_ptr<const Definition> definition;
  Grid grid;
  std::vector<std::string> after;
  std::vector<CellResult> results;
  std::vector<Source> sources;  // For each variable of the formulas.

  bool has_rows;
  bool has_sum;
  bool is_plain;
  std::string value_text;  // As the heading gives it.
  bool solves = false;     // Whether an expression uses a result.
  bool uses_costs = false;
  bool limits_cells = false;  // Each has a time limit of its own.
  std::optional<Formula> where;
  std::optional<Formula> value;  // Absent for a bare count.
  // Set, while no cell is being solved, if the rest are to be solved without `canonical`.
  std::string symmetry_failure;

 private:
  FormulaScope Declare();
  Source SourceOfAxis(size_t index) const;
  bool Uses(std::string_view name) const;
  void RefuseUnusedNames() const;
};

}  // namespace zermelo
