#include "core/query/sweep/plan.h"

#include <fmt/core.h>

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/strip.h"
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

// Whether `text` is that one name, in any number of parentheses.
bool IsJust(absl::string_view text, absl::string_view name) {
  while (absl::ConsumePrefix(&text, "(")) {
    if (!absl::ConsumeSuffix(&text, ")")) return false;
    text = absl::StripAsciiWhitespace(text);
  }
  return text == name;
}

}  // namespace

SweepPlan::SweepPlan(const Setup& setup, const SweepOptions& options, Budget& budget)
    : definition(LoadDefinition(setup.game, budget)),
      grid(definition->outline(), setup.settings, budget),
      after(setup.after),
      results(CellResults(definition->outline().int_labels)),
      has_rows(options.sum.empty() && !options.count),
      has_sum(!options.sum.empty()),
      value_text(absl::StripAsciiWhitespace(ValueText(options))) {
  const std::vector<Variable> variables = Declare();
  const auto is_result = [&](const char* name) {
    const size_t index = std::ranges::find(variables, name, &Variable::name) - variables.begin();
    return index < sources.size() && sources[index].kind == Source::Kind::kResult;
  };
  is_time = IsJust(value_text, "seconds") && is_result("seconds") && is_result("microseconds");
  if (!options.where.empty()) {
    where.emplace("--where", options.where, variables, definition.get(), budget);
  }
  if (has_rows || has_sum) {
    value.emplace(has_sum ? "--sum" : "--print", is_time ? "microseconds" : value_text, variables,
                  definition.get(), budget);
  }
  if (has_sum && value->type() != DatumType{} && value->type() != DatumType{Datum::Kind::kBool}) {
    throw Error(Reason::kBadSetting, fmt::format("--sum adds up numbers, but {} is {}", value_text,
                                                 value->type().ToString()));
  }
  uses_costs = std::ranges::any_of(results, [&](const CellResult& result) {
    return result.cost != nullptr && Uses(result.name);
  });
  RefuseUnusedNames();
}

bool SweepPlan::Uses(std::string_view name) const {
  return (where && where->Uses(name)) || (value && value->Uses(name));
}

std::string SweepPlan::Format(const Datum& shown) const {
  if (!is_time) return shown.ToString();
  const int64_t microseconds = shown.number.small();
  return fmt::format("{}.{:06}", microseconds / 1'000'000, microseconds % 1'000'000);
}

// Each name hides those declared after it. The file's top-level names, which a Formula finds by
// itself, come after the parameters.
std::vector<Variable> SweepPlan::Declare() {
  std::vector<Variable> variables;
  const auto declare = [&](const Variable& variable, Source source) {
    if (std::ranges::count(variables, variable.name, &Variable::name) > 0) return;
    if (source.kind > Source::Kind::kParameter && DefinesName(*definition, variable.name)) return;
    variables.push_back(variable);
    sources.push_back(source);
  };
  const auto declare_all = [&](const std::vector<Variable>& group, Source::Kind kind) {
    for (size_t i = 0; i < group.size(); ++i) declare(group[i], {kind, i});
  };
  declare_all(grid.variables(), Source::Kind::kAxis);
  declare_all(definition->outline().parameters, Source::Kind::kParameter);
  declare_all(definition->outline().fields, Source::Kind::kField);
  declare({"turn"}, {Source::Kind::kTurn});
  for (size_t i = 0; i < results.size(); ++i) {
    declare({results[i].name, results[i].type}, {Source::Kind::kResult, i});
  }
  return variables;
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
