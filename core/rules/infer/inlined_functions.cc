#include "core/rules/infer/inlined_functions.h"

#include <algorithm>
#include <array>
#include <memory>
#include <optional>
#include <span>
#include <string_view>

#include "core/rules/infer/arguments.h"
#include "core/rules/infer/builtins.h"
#include "core/rules/infer/calls.h"
#include "core/rules/infer/closures.h"
#include "core/rules/infer/expressions.h"
#include "core/rules/infer/names.h"
#include "core/rules/infer/values.h"

namespace zermelo::rules::infer {
namespace {

constexpr auto kTakeFunctionFirst =
    std::to_array<std::string_view>({"filter", "map", "_functools_reduce", "_itertools_dropwhile",
                                     "_itertools_filterfalse", "_itertools_takewhile"});
constexpr auto kTakeKey = std::to_array<std::string_view>({"max", "min", "sorted"});
// These have typed forms for one argument.
constexpr auto kInlinedBuiltins = std::to_array<std::string_view>(
    {"abs", "int", "len", "list", "max", "min", "sorted", "str", "sum", "tuple"});

bool IsBuiltinAmong(const Binding* name, std::span<const std::string_view> names) {
  return name != nullptr && name->scope == Scope::kBuiltin &&
         std::ranges::count(names, name->name) > 0;
}

bool IsCalledByBuiltin(const Checker& c, const Node& call, const Node& argument) {
  const Binding* callee = c.BindingOf(call[0]);
  if (argument.kind != Syntax::kKeyword) {
    return &argument == &call[1] && IsBuiltinAmong(callee, kTakeFunctionFirst);
  }
  return argument.text == "key" && (IsBuiltinAmong(callee, kTakeKey) ||
                                    (call[0].kind == Syntax::kAttribute && call[0].text == "sort"));
}

// How many arguments the function must be given to be inlined, if it can be.
std::optional<size_t> InlinedArity(const Checker& c, const Node& function) {
  const Binding* name = c.BindingOf(function);
  if (IsBuiltinAmong(name, kInlinedBuiltins)) return 1;
  const bool is_lambda = function.kind == Syntax::kLambda;
  if (!is_lambda && (name == nullptr || name->scope != Scope::kFunction)) return std::nullopt;
  const Def& def = is_lambda ? c.DefOf(function) : *name->function;
  const Parameters& takes = def.signature;
  const bool is_plain = takes.count() == takes.positional && def.yields == 0 &&
                        !def.returns_generator && std::ranges::count(takes.has_default, true) == 0;
  const bool assigns = is_lambda && std::ranges::count(def.is_assigned, true) > 0;
  return is_plain && !assigns ? std::optional(takes.positional) : std::nullopt;
}

// A lambda's body is checked in the frame where it is written, whose variables it may read.
Value InlineLambda(Checker& c, const Node& lambda, const Values& arguments) {
  MakeCells(c, lambda);
  for (uint32_t i = 0; i < arguments.size(); ++i) {
    const Value held = c.frame().lambda_arguments[{&lambda, i}] = Hold(c, arguments[i]);
    if (const auto cell = c.frame().cells.find({&lambda, i}); cell != c.frame().cells.end()) {
      WriteCell(c, cell->second, held);
    }
  }
  return Check(c, c.DefOf(lambda).body()[0][0]);
}

Value InlineFunction(Checker& c, const Node& function, Values arguments) {
  for (Value& argument : arguments) {
    argument = Solid(c, argument);
    argument.node = nullptr;  // It is in the prelude's text.
    if (argument.is_never()) return Never(c);
  }
  if (function.kind == Syntax::kLambda) return InlineLambda(c, function, arguments);
  const Binding& name = *c.BindingOf(function);
  if (name.scope == Scope::kBuiltin) return CallBuiltinWith(c, name.name, {arguments});
  NeedGame(c);
  return CallDef(c, *name.function, arguments, /*is_builtin=*/false);
}

}  // namespace

Value CheckArgument(Checker& c, const Node& call, const Node& argument) {
  const Node& value = argument.kind == Syntax::kKeyword ? argument[0] : argument;
  const std::optional<size_t> arity =
      IsCalledByBuiltin(c, call, argument) ? InlinedArity(c, value) : std::nullopt;
  if (!arity) return CheckLazy(c, value);
  const Visit visit(c, value);
  bool& is_value = c.GeneratorIsValue();
  if (is_value) return CheckLazy(c, value);
  Value function = Constant(c, kUnset, {Kind::kMixed});
  function.is_wanted_as_value = &is_value;
  function.call = std::make_shared<Value::Call>(
      [&c, &value, &is_value, count = *arity, context = c.context](const Arguments& given) {
        if (!given.is_plain() || given.positional.size() != count) {
          c.types.Raise(is_value);
          return Never(c);
        }
        const Override<Context> restored(c.context, context);
        return InlineFunction(c, value, given.positional);
      });
  return function;
}

}  // namespace zermelo::rules::infer
