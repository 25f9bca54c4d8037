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

  // The number that `value` has given for --sum, --max or --min. Throws Error if it is none.
  const Integer& NumberOf(const Datum& given) const;
  // `best` is as in BestCell.
  Aggregates Report(const Integer& sum, const Integer* best, const Histogram& histogram) const;

  std::shared_ptr<const Definition> definition;
  Grid grid;
  std::vector<std::string> after;
  std::vector<CellResult> results;
  std::vector<Source> sources;  // For each variable of the formulas.

  bool has_rows = false;
  bool has_sum;
  int extreme;  // 1 for --max, -1 for --min, or 0.
  bool is_plain;
  std::string value_option;  // Such as "--sum".
  std::string value_text;    // As the heading gives it.
  bool solves = false;       // Whether an expression uses a result.
  bool uses_costs = false;
  bool uses_grundy = false;
  bool uses_values = false;   // The winner, the score or the distance.
  bool uses_more = false;     // A result that the value of its position does not give.
  bool limits_cells = false;  // Each has a time limit of its own.
  std::optional<Formula> where;
  std::optional<Formula> value;  // Absent for a bare count or histogram.
  std::optional<Formula> by;
  // Set, while no cell is being solved, if the rest are to be solved without `canonical`.
  std::string symmetry_failure;

 private:
  FormulaScope Declare();
  Source SourceOfAxis(size_t index) const;
  bool Uses(std::string_view name) const;
  void RefuseUnusedNames() const;
};

}  // namespace zermelo
