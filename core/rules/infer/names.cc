#include "core/rules/infer/names.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <iterator>
#include <optional>

#include "core/base/text.h"
#include "core/rules/infer/builtins.h"
#include "core/rules/infer/closures.h"
#include "core/rules/infer/inputs.h"
#include "core/rules/infer/values.h"
#include "core/rules/syntax/chance.h"

namespace zermelo::rules::infer {
namespace {

// What to write instead of a name that Python has.
constexpr auto kMissingNames = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"input", "rules can only compute; use param(default, \"help\")"},
    {"open", "rules can only compute; use param(default, \"help\")"},
    {"exit", "rules can only compute; return an outcome from result(s)"},
    {"eval", "rules cannot run text; write the code itself, or a dict of functions"},
    {"exec", "rules cannot run text; write the code itself, or a dict of functions"},
    {"bytes", "use a string, or a tuple of ints"},
    {"bytearray", "use a list of ints"},
    {"id", "compare with is, or number the objects"},
    {"slice", "write items[start:stop]"},
    {"SystemRandom", kNoChance},
    {"OrderedDict", "use a dict, which keeps its order"},
    {"null", "write None"},
    {"State", "define class State, with a line such as n: int = 0 for each field"},
});

struct ModuleMember {
  std::string_view module, member;
};

// Of a built-in's name such as _math_sqrt.
std::optional<ModuleMember> SplitModuleMember(std::string_view name) {
  constexpr auto kModules = std::to_array<std::string_view>(
      {"bisect", "collections", "copy", "dataclasses", "enum", "fractions", "functools", "heapq",
       "itertools", "math", "operator", "random", "string", "textwrap", "typing"});
  const size_t end = name.find('_', 1);
  if (!name.starts_with('_') || end == std::string_view::npos ||
      std::ranges::count(kModules, name.substr(1, end - 1)) == 0)
    return std::nullopt;
  return ModuleMember{name.substr(1, end - 1), name.substr(end + 1)};
}

// Of a local or a comprehension's variable.
Value ReadVariable(Checker& c, const Binding& name) {
  const Frame& frame = c.frame();
  if (const auto bound = frame.comprehension_variables.find(name.index);
      name.scope == Scope::kComprehension && bound != frame.comprehension_variables.end())
    return bound->second;
  if (const auto given = frame.lambda_arguments.find(KeyOf(name));
      given != frame.lambda_arguments.end())
    return given->second;
  const bool is_own = frame.def != nullptr && frame.def->node == name.owner;
  if (is_own && (!frame.def->is_assigned[name.index] || frame.locals[name.index].is_generator()))
    return frame.locals[name.index];
  if (const auto cell = frame.cells.find(KeyOf(name)); cell != frame.cells.end())
    return ReadCell(c, cell->second, name.name);
  const Value value = Add(c, {Operation::kRead, frame.variables->locals[name.index]->type()},
                          {frame.locals[name.index]});
  if (!frame.flow.assigned[name.index] && !frame.is_builtin) RefuseUnset(c, value, name.name);
  return frame.def->is_named[name.index] ? Hold(c, value) : value;
}

// The module that has a member of this name, or "".
std::string_view ModuleWith(std::string_view member) {
  for (const std::string& builtin : Builtins()) {
    std::string_view rest = builtin;
    if (rest.starts_with("_constant_")) rest.remove_prefix(std::string_view("_constant").size());
    if (const std::optional<ModuleMember> split = SplitModuleMember(rest);
        split && split->member == member)
      return split->module;
  }
  return "";
}

}  // namespace

Value ReadName(Checker& c, const Binding& name) {
  switch (name.scope) {
    case Scope::kLocal:
    case Scope::kComprehension:
      return ReadVariable(c, name);
    case Scope::kGlobal:
      NeedGame(c);
      if (name.name == "State") c.types.Escape({Kind::kState});  // Any code may now make one.
      return ReadGlobal(c, name.index, Quote(name.name));
    case Scope::kOutcome:
      (static_cast<Outcome>(name.index) == Outcome::kUnknown ? c.info().names_unknown
                                                             : c.found.names_outcome) = true;
      return Constant(c, WordOf(static_cast<Outcome>(name.index)), {Kind::kOutcome});
    case Scope::kInput:
      return ReadInput(c, name.index);
    case Scope::kTruth:
      return Truth(c, name.index == 1);
    case Scope::kRefused:
      c.Fail(name.name);
    case Scope::kFunction:
      NeedGame(c);
      return FunctionAsValue(c, *name.function, /*is_builtin=*/false);
    case Scope::kBuiltin:
      return BuiltinAsValue(c, name.name);
    case Scope::kModule:
      c.Fail(
          fmt::format("{0} is a module; name what is wanted from it, as in {0}.name", name.name));
    default:
      FailUndefined(c, name);
  }
}

Value ReadGlobal(Checker& c, uint32_t slot, std::string_view what) {
  return Add(c, {Operation::kGlobal, c.globals[slot]->type(), slot,
                 fmt::format("{} is used before it has a value; define it higher up", what)});
}

void SetGlobal(Checker& c, uint32_t slot, const Value& value) {
  c.types.Widen(*c.globals[slot], value.type);
  Add(c, {.operation = Operation::kSetGlobal, .number = slot}, {value});
}

void RefuseUnset(Checker& c, const Value& value, std::string_view name) {
  const char* advice = c.file.variables.contains(name)
                           ? "assigning to it makes it this function's own, and the top level's is "
                             "read-only during play; use another name, or make it a field of State"
                           : "assign it on every path to here";
  Refuse(c, value, Unset(c),
         fmt::format("{} is used before it has a value; {}", Quote(name), advice));
}

std::string SpokenName(std::string_view name, bool is_builtin) {
  const std::optional<ModuleMember> split = SplitModuleMember(name);
  return std::string(is_builtin && split ? split->member : name);
}

void NeedGame(Checker& c) {
  if (c.frame().is_formula) Add(c, {Operation::kNeedGame});
}

void FailUndefined(Checker& c, const Binding& binding) {
  const std::string name(binding.name);
  for (const auto& [missing, advice] : kMissingNames) {
    if (name == missing) c.Fail(fmt::format("there is no {} here: {}", name, advice));
  }
  const Frame& frame = c.frame();
  if (!frame.is_formula && std::ranges::count(c.fields, name, &Field::name) > 0) {
    c.Fail(
        fmt::format("{} is a field, so it belongs to a position; write s.{}", Quote(name), name));
  }
  if (const std::string_view module = ModuleWith(name); !module.empty()) {
    // A formula cannot import, but has math.
    if (frame.is_formula)
      c.Fail(Quote(name) + " is not defined" + (module == "math" ? "; write math." + name : ""));
    if (name == module)
      c.Fail(fmt::format("{} is not defined; write import {}", Quote(name), name));
    c.Fail(fmt::format("{} is not defined; write from {} import {}", Quote(name), module, name));
  }
  std::vector<std::string> known;
  const auto add_names = [&](const auto& names) {
    for (const auto& entry : names) known.push_back(entry.first);
  };
  for (const auto* scope = binding.around; scope != nullptr; scope = scope->outer) {
    add_names(scope->variables);
  }

  if (frame.is_formula) {
    for (const Variable& input : c.formula->scope.variables) {
      if (input.name.find('.') == std::string::npos) known.push_back(input.name);
    }
  }
  add_names(c.file.variables);
  add_names(c.file.defs);
  known.insert(known.end(), kOutcomeNames.begin(), kOutcomeNames.end());
  known.insert(known.end(), {"True", "False", "None"});
  std::ranges::copy_if(Builtins(), std::back_inserter(known),
                       [](const std::string& builtin) { return builtin[0] != '_'; });
  c.Fail(fmt::format("{} is not defined{}", Quote(name), DidYouMean(name, known)));
}

}  // namespace zermelo::rules::infer
