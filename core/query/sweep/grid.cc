#include "core/query/sweep/grid.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/base/error.h"
#include "core/query/spelling.h"

namespace zermelo {
namespace {

Formula FormulaToSet(const Outline& outline, std::span<const Setting> settings,
                     const std::vector<Variable>& earlier, const Variable& variable,
                     const std::string& text, Budget& budget) {
  // Such a name would not fail, but be taken for an enum's member.
  if (variable.type.is_dynamic()) RefuseUnsetName(outline, settings, earlier, text, budget);
  try {
    return {variable.name, text, FormulaScope{earlier}, FormulaUse::ToSet(variable.type), budget};
  } catch (const Error& error) {
    if (error.reason() != Reason::kBadSetting) throw;
    RefuseUnsetName(outline, settings, earlier, text, budget);
    RefuseNameOfFile(outline, variable, text, earlier, budget);
    throw;
  }
}

}  // namespace

Grid::Grid(const Outline& outline, std::span<const Setting> settings, Budget& budget) {
  RefuseRepeats(settings);
  while (axes_.size() < settings.size()) Add(outline, settings, budget);
  FindRuns();
}

size_t Grid::RangesBehind(size_t axis) const {
  for (size_t count = ranges_.size(); count > 0; --count) {
    const size_t range = ranges_[count - 1];
    if (range == axis || (range < axis && axes_[axis].follows[range])) return count;
  }
  return 0;
}

bool Grid::IsUsed(size_t axis) const {
  return std::ranges::any_of(std::span(axes_).subspan(axis + 1), [&](const Axis& later) {
    return std::ranges::any_of(later.formulas, [&](const Formula& formula) {
      return formula.Uses(variables_[axis].name);
    });
  });
}

void Grid::Add(const Outline& outline, std::span<const Setting> settings, Budget& budget) {
  const Setting& setting = settings[axes_.size()];
  auto [role, variable] = FindSettable(outline, setting.name);
  Axis axis = {.role = role, .follows = std::vector<bool>(axes_.size())};
  if (variable.type == DatumType{Datum::Kind::kText}) {
    RefuseTextAsExpression(outline, setting, variables_, budget);
    axis.constant = Datum::Text(setting.value);
  } else {
    for (const std::string& text : ExpressionsOf(outline, settings, setting)) {
      axis.formulas.push_back(FormulaToSet(outline, settings, variables_, variable, text, budget));
    }
  }
  if (axis.is_range()) {
    ranges_.push_back(axes_.size());
  } else if (!axis.constant) {
    if (role == Role::kUnknown) variable.type = axis.formulas[0].type();
    for (size_t used = 0; used < axes_.size(); ++used) {
      if (!axis.formulas[0].Uses(variables_[used].name)) continue;
      if (variable.type.is_list() && axes_[used].role == Role::kUnknown &&
          variables_[used].type.kind == Datum::Kind::kSet &&
          setting.value == variables_[used].name) {
        throw Error(Reason::kBadSetting,
                    fmt::format("{} is a list, but {} is a set, which has lost its order and "
                                "repeats; give it square brackets",
                                setting.name, setting.value));
      }
      axis.follows[used] = true;
      for (size_t i = 0; i < used; ++i) axis.follows[i] = axis.follows[i] || axes_[used].follows[i];
    }
  }
  axis.variable = variable;
  variables_.push_back(std::move(variable));
  axes_.push_back(std::move(axis));
}

void Grid::FindRuns() {
  bool passed_a_free_range = false;
  for (size_t rank = 0; rank < ranges_.size(); ++rank) {
    const size_t range = ranges_[rank];
    const bool sets_a_parameter =
        axes_[range].role == Role::kParameter ||
        std::ranges::any_of(std::span(axes_).subspan(range + 1), [&](const Axis& later) {
          return later.role == Role::kParameter && later.follows[range];
        });
    if (sets_a_parameter) {
      outer_ranges_ = rank + 1;
      if (!passed_a_free_range) family_ranges_ = rank + 1;
      parameters_recur_ = passed_a_free_range;
    } else {
      passed_a_free_range = true;
    }
  }
}

}  // namespace zermelo
