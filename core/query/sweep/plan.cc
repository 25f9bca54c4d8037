#include "core/query/sweep/plan.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "core/base/text.h"
#include "core/rules/rules.h"

namespace zermelo {
namespace {

struct GivenOption {
  const char* name;
  std::string text;
};

// The option whose expression each cell is asked for. Throws Error for options that clash.
GivenOption ValueOption(const SweepOptions& options) {
  std::vector<GivenOption> given = {{"--sum", options.sum},
                                    {"--max", options.max},
                                    {"--min", options.min},
                                    {"--by", options.by},
                                    {"--count", options.count ? "1" : ""}};
  std::erase_if(given, [](const GivenOption& option) { return option.text.empty(); });
  const auto refuse = [&](fmt::string_view why, const char* other) {
    throw Error(Reason::kBadRequest, fmt::format(fmt::runtime(why), given[0].name, other));
  };
  if (options.limit == 0) throw Error(Reason::kBadRequest, "--limit must be at least 1");
  if (options.period && (!given.empty() || !options.where.empty() || options.limit)) {
    throw Error(
        Reason::kBadRequest,
        "--period is of all the cells in a range, so of the other options it takes only --print");
  }
  if (given.empty()) return {"--print", options.print.empty() ? "winner" : options.print};
  if (!options.print.empty())
    refuse("{} gives no cells for {} to show; give one or the other", "--print");
  if (options.limit) refuse("{} gives no rows for {} to stop; give one or the other", "--limit");
  const bool has_extreme = !options.max.empty() || !options.min.empty();
  if (has_extreme && given.size() > (options.count ? 2 : 1))
    refuse("{} and {} ask for different things; give one", given[1].name);
  return has_extreme || !options.sum.empty() ? given[0] : GivenOption{"", ""};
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
      has_sum(!options.sum.empty()),
      extreme((options.max.empty() ? 0 : 1) - (options.min.empty() ? 0 : 1)),
      is_plain(options.is_plain) {
  const GivenOption asked = ValueOption(options);
  value_option = asked.name;
  value_text = std::string(absl::StripAsciiWhitespace(asked.text));
  has_rows = value_option == "--print";
  limits_cells = options.cell_time.has_value();
  const FormulaScope scope = Declare();
  if (!options.where.empty()) {
    where.emplace("--where", options.where, scope, FormulaUse{.is_test = true}, budget);
  }
  if (!options.by.empty()) by.emplace("--by", options.by, scope, FormulaUse(), budget);
  if (!value_option.empty()) {
    const bool is_default = has_rows && options.print.empty();
    value.emplace(value_option, is_default ? "solved.winner" : value_text, scope, FormulaUse(),
                  budget);
  }
  if (value && !has_rows && !value->type().is_number() && value->type().kind != Datum::Kind::kAny) {
    throw Error(Reason::kBadSetting, fmt::format("{} {} numbers, but {} is {}", value_option,
                                                 has_sum ? "adds up" : "compares", value_text,
                                                 value->type().ToString()));
  }
  for (size_t i = 0; i < sources.size(); ++i) {
    if (sources[i].kind != Source::Kind::kResult || !Uses(scope.variables[i].name)) continue;
    solves = true;
    const CellResult& result = results[sources[i].index];
    uses_costs = uses_costs || result.cost != nullptr;
    uses_grundy = uses_grundy || result.measure == Measure::kGrundy;
    (result.FollowsFromValue(definition->outline().scored) ? uses_values : uses_more) = true;
  }
  RefuseUnusedNames();
  if (options.period && grid.ranges().size() != 1)
    throw Error(Reason::kBadRequest, "--period needs just one range, such as n=0..1000");
}

bool SweepPlan::Uses(std::string_view name) const {
  return (where && where->Uses(name)) || (value && value->Uses(name)) || (by && by->Uses(name));
}

const Integer& SweepPlan::NumberOf(const Datum& given) const {
  if (DatumType{given.kind}.is_number()) return given.number;
  constexpr size_t kMostShown = 60;
  const char* advice = given.AsFraction() ? "; scale it, as in int(1024 * ...), or use --by" : "";
  throw Error(Reason::kBadSetting,
              fmt::format("{} {} ints and bools, but {} is {}{}", value_option,
                          has_sum ? "adds up" : "compares", value_text,
                          CutShort(given.ToLiteral(), kMostShown),
                          given.kind == Datum::Kind::kFloat ? "; write // or int(...)" : advice));
}

Aggregates SweepPlan::Report(const Integer& sum, const Integer* best,
                             const Histogram& histogram) const {
  const auto text_of = [&](const Integer& number) {
    const Datum::Kind kind = value->type().leaf();
    return Datum{kind == Datum::Kind::kMillionths ? kind : Datum::Kind::kInt, number}.ToString();
  };
  Aggregates found;
  if (has_sum) found.sum = text_of(sum);
  if (best != nullptr && extreme > 0) found.max = text_of(*best);
  if (best != nullptr && extreme < 0) found.min = text_of(-*best);
  for (const auto& [order, group] : histogram.groups) {
    found.by.push_back({group.value, group.count});
    if (has_sum) found.by.back().sum = text_of(group.sum);
  }
  return found;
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
    declare({"solved." + name, results[i].type}, {Kind::kResult, i});
    if (!results[i].has_bare_name) {
      if (std::ranges::count(scope.variables, name, &Variable::name) == 0 &&
          !DefinesValue(*definition, name)) {
        scope.refusals[name] =
            fmt::format("there is no {0}; write solved.{0} for that result", name);
      }
      continue;
    }
    declare({name, results[i].type}, {Kind::kResult, i});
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
