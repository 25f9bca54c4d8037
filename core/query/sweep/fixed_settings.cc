#include "core/query/sweep/fixed_settings.h"

#include <chrono>
#include <optional>
#include <string_view>

#include "core/base/error.h"
#include "core/query/sweep/cursor.h"

namespace zermelo {
namespace {

// Sets up the cursor's cell, or with `fixed_only` leaves whatever varies at its default. Gives the
// game's refusal, if there is one.
std::optional<Error> TryToSetUp(const SweepPlan& plan, Cursor& cursor, bool fixed_only,
                                Budget& budget) {
  Settings settings;
  try {
    for (size_t axis = 0; axis < plan.grid.axes().size(); ++axis) {
      if (fixed_only && plan.grid.Varies(axis)) continue;
      settings.Add(plan.grid.axes()[axis].role, plan.grid.variables()[axis].name,
                   cursor.ValueOf(axis));
    }
    plan.definition->Bind(settings.parameters, budget)
        ->Start(settings.fields, settings.turn, budget);
  } catch (const Error& error) {
    if (error.ran_out()) throw;
    return error;
  }
  return std::nullopt;
}

// The defaults may be what is wrong, so real cells must be refused in the same words. Under `where`
// that must be all of them, since those that are tried may not be wanted.
std::optional<Error> FindRefusal(const SweepPlan& plan, Budget& budget) {
  constexpr int kCellsTried = 64;
  Cursor cursor(plan.grid, budget);
  std::optional<Error> refusal = TryToSetUp(plan, cursor, /*fixed_only=*/true, budget);
  for (int tried = 0; refusal && (plan.where || tried < kCellsTried) && cursor.Next(); ++tried) {
    const std::optional<Error> own = TryToSetUp(plan, cursor, /*fixed_only=*/false, budget);
    if (!own || std::string_view(own->what()) != refusal->what()) return std::nullopt;
  }
  return refusal;
}

}  // namespace

void CheckFixedSettings(const SweepPlan& plan, Budget& budget) {
  bool has_fixed = false;
  for (size_t axis = 0; axis < plan.grid.axes().size(); ++axis) {
    has_fixed = has_fixed || !plan.grid.Varies(axis);
  }
  if (!has_fixed) return;
  // Cells that are solved will run the rules' top level again, so a slow one is left to them.
  const std::chrono::milliseconds most_put_off(plan.solves ? 100 : 10'000);
  Budget brief(budget, {.time = most_put_off, .cancel = budget.stopped()});
  std::optional<Error> refusal;
  try {
    refusal = FindRefusal(plan, brief);
  } catch (const Error&) {
    budget.Poll();  // Any other failure is one that the cells will meet in their turn.
  }
  if (refusal) throw Error(*refusal);
}

}  // namespace zermelo
