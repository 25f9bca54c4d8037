#include "core/rules/infer/names.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <iterator>

#include "core/base/text.h"
#include "core/rules/infer/inputs.h"
#include "core/rules/infer/values.h"
#include "core/rules/syntax/chance.h"

namespace zermelo::rules::infer {
namespace {

// What to write instead of a name that Python has.
constexpr auto kMissingNames = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"print", "rules can only compute; define show(s) to see a position"},
    {"input", "rules can only compute; use param(default, \"help\")"},
    {"open", "rules can only compute; use param(default, \"help\")"},
    {"dict", "use a list indexed by number, or a list of pairs"},
    {"float", "use integers, and None or a large one for infinity"},
    {"inf", "use None or a large integer"},
    {"round", "use // on integers"},
    {"floor", "write a // b"},
    {"ceil", "write -(-a // b)"},
    {"sqrt", "write isqrt(n)"},
    {"log2", "write n.bit_length() - 1"},
    {"prod", "multiply in a for loop"},
    {"map", "write [f(x) for x in items]"},
    {"filter", "write [x for x in items if keep(x)]"},
    {"next", "write a for loop that returns or breaks"},
    {"iter", "write a for loop"},
    {"chain", "join lists with +"},
    {"format", "write an f-string"},
    {"hex", "write f\"{n:#x}\""},
    {"oct", "write f\"{n:#o}\""},
    {"repr", "write f\"{x!r}\""},
    {"isinstance", "every value has one fixed type"},
    {"null", "write None"},
    {"__name__", "the whole file always runs; remove this block"},
    {"param",
     "it stands only at the top level, as the whole right-hand side of name = param(default, "
     "\"help\"); work on the value in a later line"},
    {"State", "define class State, with a line such as n: int = 0 for each field"},
});

Value ReadLocal(Checker& c, const Binding& name) {
  const Frame& frame = c.frame();
  const Value& local = frame.locals[name.index];
  if (!frame.def->is_assigned[name.index] || local.is_generator()) return local;
  Value value = Add(c, {Operation::kRead, frame.variables->locals[name.index]->type()}, {local});
  if (!frame.flow.assigned[name.index] && !frame.is_builtin) {
    Refuse(c, value, Unset(c),
           fmt::format("{} is used before it has a value; assign it on every path to here",
                       Quote(name.name)));
  }
  return value;
}

}  // namespace

Value ReadName(Checker& c, const Binding& name) {
  switch (name.scope) {
    case Scope::kLocal:
      return ReadLocal(c, name);
    case Scope::kComprehension:
      return c.frame().comprehension_variables.at(name.index);
    case Scope::kGlobal:
      NeedGame(c);
      return ReadGlobal(c, name.index, Quote(name.name));
    case Scope::kOutcome:
      return Constant(c, Small(name.index), {Kind::kOutcome});
    case Scope::kInput:
      return ReadInput(c, name.index);
    case Scope::kTruth:
      return Truth(c, name.index == 1);
    case Scope::kRefused:
      c.Fail(name.name);
    case Scope::kFunction:
    case Scope::kBuiltin:
      c.Fail(fmt::format("{} is a function, and those are not values; call it: {}(...)",
                         Quote(name.name), name.name));
    default:
      FailUndefined(c, name);
  }
}

Value ReadGlobal(Checker& c, uint32_t slot, std::string_view what) {
  return Add(c, {Operation::kGlobal, c.globals[slot]->type(), slot,
                 fmt::format("{} is used before it has a value; define it higher up", what)});
}

void SetGlobal(Checker& c, uint32_t slot, const Value& value, std::string_view what) {
  Widen(c, *c.globals[slot], value.type, what);
  Add(c, {.operation = Operation::kSetGlobal, .number = slot}, {value});
}

void NeedGame(Checker& c) {
  if (c.frame().is_formula) Add(c, {Operation::kNeedGame});
}

void FailUndefined(Checker& c, const Binding& binding) {
  const std::string name(binding.name);
  for (const auto& [missing, advice] : kMissingNames) {
    if (name == missing) c.Fail(fmt::format("there is no {} here: {}", name, advice));
  }
  if (IsAboutChance(name)) c.Fail(kNoChance);
  const Frame& frame = c.frame();
  if (!frame.is_formula && std::ranges::count(c.info().fields, name, &Field::name) > 0) {
    c.Fail(
        fmt::format("{} is a field, so it belongs to a position; write s.{}", Quote(name), name));
  }
  std::vector<std::string> known;
  const auto add_names = [&](const auto& names) {
    for (const auto& entry : names) known.push_back(entry.first);
  };
  for (const auto* scope = binding.comprehension; scope != nullptr; scope = scope->outer) {
    add_names(scope->variables);
  }
  if (frame.def != nullptr) add_names(frame.def->locals);
  if (frame.is_formula) {
    for (const Variable& input : c.formula->scope.variables) {
      if (input.name.find('.') == std::string::npos) known.push_back(input.name);
    }
  }
  add_names(c.file.variables);
  add_names(c.file.defs);
  known.insert(known.end(), kOutcomeNames.begin() + 1, kOutcomeNames.end());
  known.insert(known.end(), {"True", "False", "None"});
  std::ranges::copy(PublicBuiltins(), std::back_inserter(known));
  c.Fail(fmt::format("{} is not defined{}", Quote(name), DidYouMean(name, known)));
}

}  // namespace zermelo::rules::infer
