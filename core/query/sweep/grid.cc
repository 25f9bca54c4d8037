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
std::vector<std::string> ExpressionsOf(const Variable& variable, const Setting& setting) {
  std::vector<std::string> parts = SplitRange(setting);
  if (parts.size() == 1) return parts;
  if (!IsNumber(variable.type)) {
    throw Error(Reason::kBadSetting,
                fmt::format("{0} is {1}, so it cannot have a range; sweep a new name and use that, "
                            "as in k=1..9 '{0}=[k, 2]'",
                            variable.name, variable.type.ToString()));
  }
  const auto refuse = [&](const char* message) {
    throw Error(Reason::kBadSetting, fmt::format(fmt::runtime(message), variable.name));
  };
  if (parts[1].starts_with('.')) refuse("a range has two dots, as in {}=1..5");
  if (parts.size() > 2) {
    refuse("a range has no step; sweep a new name and use that, as in k=0..4 '{}=1+2*k'");
  }
  if (parts[0].empty() || parts[1].empty()) {
    refuse("the range of {0} needs both its ends, as in {0}=1..9");
  }
  return parts;
}

}  // namespace

Grid::Grid(const Outline& outline, std::span<const Setting> settings, Budget& budget) {
  RefuseRepeats(settings);
  while (axes_.size() < settings.size()) Add(outline, settings, budget);
  FindRuns();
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
    axis.constant = Datum::Text(setting.value);
  } else {
    for (const std::string& text : ExpressionsOf(variable, setting)) {
      try {
        axis.formulas.emplace_back(setting.name, text, variables_, nullptr, budget);
      } catch (const Error& error) {
        if (!error.ran_out()) RefuseUnsetName(outline, settings, variables_, text, budget);
        throw;
      }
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
      if (!passed_a_free_range) family_ranges_ = rank + 1;
      parameters_recur_ = passed_a_free_range;
    } else {
      passed_a_free_range = true;
    }
  }
}

}  // namespace zermelo
