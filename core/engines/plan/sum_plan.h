#pragma once

#include <functional>
#include <memory>

#include "core/base/work_limit.h"
#include "core/engines/graph/expander.h"

namespace zermelo {

// Makes a solver of whole sums that reports its work to the hook.
using NewSearchOfSums = std::function<std::unique_ptr<Solver>(VisitHook)>;

// Finds who wins a sum by the values of its parts, or else by a search. `by_values` spends `work`,
// which must outlive this.
std::unique_ptr<Solver> NewSumPlan(std::unique_ptr<Solver> by_values, NewSearchOfSums new_search,
                                   WorkLimit& work);

}  // namespace zermelo
