#include "core/query/sweep/grid.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/base/error.h"

namespace zermelo {
namespace {

bool IsNumber(const DatumType& type) {
  return type.lists == 0 && (type.leaf == Datum::Kind::kInt || type.leaf == Datum::Kind::kBool);
}

// The one expression of a setting, or the two ends of its range.
std::vector<std::string> ExpressionsOf(const Variable& variable, const std::string& text) {
  const size_t dots = text.find("..");
  if (dots == std::string::npos || variable.type.leaf == Datum::Kind::kText) return {text};
  if (!IsNumber(variable.type)) {
    throw Error(Reason::kBadSetting,
                fmt::format("{0} is {1}, so it cannot have a range; sweep a new name and use that, "
                            "as in k=1..9 '{0}=[k, 2]'",
                            variable.name, variable.type.ToString()));
  }
  if (dots == 0 || dots + 2 == text.size()) {
    throw Error(Reason::kBadSetting,
                fmt::format("the range of {0} needs both its ends, as in {0}=1..9", variable.name));
  }
  return {text.substr(0, dots), text.substr(dots + 2)};
}

}  // namespace

Grid::Grid(const Outline& outline, std::span<const Setting> settings, Budget& budget) {
  RefuseRepeats(settings);
  for (const Setting& setting : settings) Add(outline, setting, budget);
  FindRuns();
}

bool Grid::IsUsed(size_t axis) const {
  return std::ranges::any_of(std::span(axes_).subspan(axis + 1), [&](const Axis& later) {
    return std::ranges::any_of(later.formulas, [&](const Formula& formula) {
      return formula.Uses(variables_[axis].name);
    });
  });
}

void Grid::Add(const Outline& outline, const Setting& setting, Budget& budget) {
  auto [role, variable] = FindSettable(outline, setting.name);
  Axis axis = {.role = role, .follows = std::vector<bool>(axes_.size())};
  if (variable.type == DatumType{Datum::Kind::kText}) {
    axis.constant = Datum::Text(setting.value);
  } else {
    for (const std::string& text : ExpressionsOf(variable, setting.value)) {
      axis.formulas.emplace_back(setting.name, text, variables_, nullptr, budget);
    }
  }
  if (axis.is_range()) {
    ranges_.push_back(axes_.size());
  } else if (!axis.constant) {
    if (role == Role::kUnknown) variable.type = axis.formulas[0].type();
    if (variable.type.leaf == Datum::Kind::kTuple) {
      throw Error(Reason::kBadSetting, setting.name + " cannot hold a tuple; write a list");
    }
    for (size_t used = 0; used < axes_.size(); ++used) {
      if (!axis.formulas[0].Uses(variables_[used].name)) continue;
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
      parameters_recur_ = passed_a_free_range;
    } else {
      passed_a_free_range = true;
    }
  }
}

}  // namespace zermelo
