#include "core/query/sweep/plan.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "core/rules/rules.h"

namespace zermelo {
namespace {

std::string ValueText(const SweepOptions& options) {
  if (!options.print.empty() && (options.count || !options.sum.empty())) {
    throw Error(Reason::kBadRequest,
                fmt::format("{} gives no cells for --print to show; give one or the other",
                            options.sum.empty() ? "--count" : "--sum"));
  }
  if (!options.sum.empty()) return options.sum;
  return options.print.empty() ? "winner" : options.print;
}

// Why the bare `name` of a result is refused, if the rules have a value of that name too.
std::optional<std::string> Ambiguity(const Definition& definition, const std::string& name) {
  const auto has = [&](const std::vector<Variable>& group) {
    return std::ranges::count(group, name, &Variable::name) > 0;
  };
  const bool is_parameter = has(definition.outline().parameters);
  const char* other = nullptr;
  if (has(definition.outline().fields)) {
    other = "a field; write solved.{0} for the result, or s.{0} for the field";
  } else if (is_parameter) {
    other = "a parameter; write solved.{0} for the result, or give {0}=... to use the parameter";
  } else if (DefinesValue(definition, name)) {
    other = "a top-level value; write solved.{0} for the result, or rename the value to use it";
  }
  if (other == nullptr) return std::nullopt;
  return fmt::format("{} is both a result and {}", name, fmt::format(fmt::runtime(other), name));
}

}  // namespace

SweepPlan::SweepPlan(const Setup& setup, const SweepOptions& options, Budget& budget)
    : definition(LoadDefinition(setup.game, budget)),
      grid(definition->outline(), setup.settings, budget),
      after(setup.after),
      results(CellResults(definition->outline().int_labels)),
      has_rows(options.sum.empty() && !options.count),
      has_sum(!options.sum.empty()),
      is_plain(options.is_plain),
      value_text(absl::StripAsciiWhitespace(ValueText(options))) {
  limits_cells = options.cell_time.has_value();
  const FormulaScope scope = Declare();
  if (!options.where.empty()) {
    where.emplace("--where", options.where, scope, FormulaUse{.is_test = true}, budget);
  }
  if (has_rows || has_sum) {
    const bool is_default = options.print.empty() && !has_sum;
    value.emplace(has_sum ? "--sum" : "--print", is_default ? "solved.winner" : value_text, scope,
                  FormulaUse(), budget);
  }
  if (has_sum && !value->type().is_number() && value->type().kind != Datum::Kind::kAny) {
    throw Error(Reason::kBadSetting, fmt::format("--sum adds up numbers, but {} is {}", value_text,
                                                 value->type().ToString()));
  }
  for (size_t i = 0; i < sources.size(); ++i) {
    if (sources[i].kind != Source::Kind::kResult || !Uses(scope.variables[i].name)) continue;
    solves = true;
    uses_costs = uses_costs || results[sources[i].index].cost != nullptr;
  }
  RefuseUnusedNames();
}

bool SweepPlan::Uses(std::string_view name) const {
  return (where && where->Uses(name)) || (value && value->Uses(name));
}

// Each bare name hides those declared after it. The file's top-level values, which a Formula finds
// by itself, come after the parameters.
FormulaScope SweepPlan::Declare() {
  using Kind = Source::Kind;
  FormulaScope scope = {.definition = definition.get()};
  const auto declare = [&](const Variable& variable, Source source) {
    if (std::ranges::count(scope.variables, variable.name, &Variable::name) > 0) return;
    if (source.kind > Kind::kParameter && DefinesValue(*definition, variable.name)) return;
    scope.variables.push_back(variable);
    sources.push_back(source);
  };
  const std::vector<Variable>& given = grid.variables();
  const Outline& outline = definition->outline();
  for (size_t i = 0; i < given.size(); ++i) declare(given[i], {Kind::kAxis, i});
  for (size_t i = 0; i < outline.parameters.size(); ++i) {
    declare(outline.parameters[i], {Kind::kParameter, i});
  }
  const auto declare_field = [&](const Variable& field, Source source) {
    declare(field, source);
    const size_t axis = std::ranges::find(given, field.name, &Variable::name) - given.begin();
    declare({"s." + field.name, field.type},
            axis < given.size() ? Source{Kind::kAxis, axis} : source);
  };
  for (size_t i = 0; i < outline.fields.size(); ++i) {
    declare_field(outline.fields[i], {Kind::kField, i});
  }
  declare_field({"turn"}, {Kind::kTurn});
  for (size_t i = 0; i < results.size(); ++i) {
    const std::string name = results[i].name;
    declare({name, results[i].type}, {Kind::kResult, i});
    declare({"solved." + name, results[i].type}, {Kind::kResult, i});
    if (std::ranges::count(given, name, &Variable::name) > 0) continue;
    if (auto why = Ambiguity(*definition, name)) scope.refusals[name] = *std::move(why);
  }
  for (Source& source : sources) {
    if (source.kind == Kind::kAxis) source = SourceOfAxis(source.index);
  }
  return scope;
}

// A value of any type is read from the game, which gives it the classes that the rules see.
SweepPlan::Source SweepPlan::SourceOfAxis(size_t index) const {
  const Grid::Axis& axis = grid.axes()[index];
  if (axis.role == Role::kUnknown || !axis.variable.type.is_dynamic()) {
    return {Source::Kind::kAxis, index};
  }
  const bool is_field = axis.role == Role::kField;
  const Outline& outline = definition->outline();
  const std::vector<Variable>& group = is_field ? outline.fields : outline.parameters;
  const auto found = std::ranges::find(group, axis.variable.name, &Variable::name);
  return {is_field ? Source::Kind::kField : Source::Kind::kParameter,
          static_cast<size_t>(found - group.begin())};
}

// A new name that nothing uses is most likely a slip for a parameter.
void SweepPlan::RefuseUnusedNames() const {
  for (size_t axis = 0; axis < grid.axes().size(); ++axis) {
    const std::string& name = grid.variables()[axis].name;
    const bool is_used =
        grid.axes()[axis].role != Role::kUnknown || grid.IsUsed(axis) || Uses(name);
    if (!is_used) RefuseName(definition->outline(), name);
  }
}

}  // namespace zermelo
