#include "core/query/sweep/proved_period.h"

#include <algorithm>

#include <cmath>
#include "absl/strings/strip.h"
#include "core/game/sum.h"
#include "core/query/game_instance.h"
#include "core/query/sweep/cursor.h"

namespace zermelo {
namespace {

// How many heaps can be valued in a fraction of a second, whatever their values.
int64_t FewHeaps(const HeapRules& rules) {
  const double steps = 0x1p28 / static_cast<double>(rules.takes.size() + 1);
  return static_cast<int64_t>(std::min(rules.splits() ? 2 * std::sqrt(steps) : steps, 0x1p16));
}

}  // namespace

std::optional<HeapValues::Period> ProvePeriod(const SweepPlan& plan, int64_t end, Budget& budget) {
  const Grid& grid = plan.grid;
  const size_t range = grid.ranges()[0];
  const absl::string_view result = absl::StripPrefix(plan.value_text, "solved.");
  if ((result != "grundy" && result != "winner") || !plan.solves || !plan.after.empty() ||
      grid.axes()[range].role != Role::kField || grid.IsUsed(range)) {
    return std::nullopt;
  }
  Cursor cursor(grid, budget);
  cursor.Next();
  const GameInstance instance(plan.definition, cursor.Parameters(), budget);
  const HeapRules* rules = RulesOfPart(instance.game()).heap_rules();
  const Integer& first = cursor.ValueOf(range).number;
  if (rules == nullptr || rules->splits_unequally || first < 0 || first >= rules->end)
    return std::nullopt;

  HeapValues values(*rules, budget);
  budget.progress().SetPhase("proving the period");
  values.Extend(std::min(std::max(end, FewHeaps(*rules)), rules->end));
  if (!values.period()) return std::nullopt;
  HeapValues::Period period = result == "grundy" ? *values.period() : values.PeriodOfWinners();
  period.from = std::max(period.from, first.small());
  return period;
}

}  // namespace zermelo
