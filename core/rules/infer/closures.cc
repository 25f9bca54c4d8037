#include "core/rules/infer/closures.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <utility>
#include <vector>

#include "core/rules/infer/arguments.h"
#include "core/rules/infer/calls.h"
#include "core/rules/infer/dynamic.h"
#include "core/rules/infer/expressions.h"
#include "core/rules/infer/names.h"
#include "core/rules/infer/values.h"

namespace zermelo::rules::infer {
namespace {

using Cells = std::map<VariableKey, Cell>;

// The cells of the variables that `parts` use and do not own. If one has none yet, the next walk
// will give it one.
std::optional<Cells> Capture(Checker& c, const Node& owner, std::span<const Node* const> parts) {
  std::set<const Node*> inside = {&owner};
  Cells cells;
  bool has_all = true;
  const auto visit = [&](const Node& node) {
    c.types.Step();
    if (IsFunction(node) || node.kind == Syntax::kGenerator) inside.insert(&node);
    const Binding* name = c.BindingOf(node);
    if (name == nullptr || name->owner == nullptr || inside.contains(name->owner)) return;
    if (const auto cell = c.frame().cells.find(KeyOf(*name)); cell != c.frame().cells.end()) {
      cells.insert(*cell);
    } else {
      has_all = false;
      c.types.Raise(c.frame().variables->captured[KeyOf(*name)].is_known);
    }
  };
  for (const Node* part : parts) Walk(*part, visit);
  return has_all ? std::optional(std::move(cells)) : std::nullopt;
}

// For code in the same text as the current frame.
Frame InnerFrame(Checker& c, const Def* def) {
  return {.def = def,
          .variables = &c.SpecializationFor(def),
          .inlined_into = &c.frame(),
          .is_builtin = c.frame().is_builtin,
          .is_formula = c.frame().is_formula};
}

Value AddArgument(Checker& c, TypedFunction& function, const Type& type = {Kind::kMixed}) {
  Value argument = Given(c, type);
  function.arguments.push_back(argument.term);
  return argument;
}

void YieldAnything(Checker& c, TypedFunction& function) {
  function.is_coroutine = true;
  c.frame().on_yield = [&c](const Value& item) { Add(c, {Operation::kYield}, {Escaped(c, item)}); };
  c.frame().on_return = [&c](const Value& /*value*/) { Add(c, {Operation::kReturn}, {Unset(c)}); };
}

// The first argument is the function's own value, whose cells come after its address and defaults.
Values AddArguments(Checker& c, TypedFunction& function, const Def& def) {
  Values arguments;
  for (size_t i = 0; i <= def.parameters.size(); ++i) arguments.push_back(AddArgument(c, function));
  return arguments;
}

void CheckBodyOfValue(Checker& c, const Def& def, Values arguments, Cells cells) {
  int64_t index = 1 + std::ranges::count(def.signature.has_default, true);
  for (auto& entry : cells)
    entry.second.object = Add(c, {Operation::kMember, {Kind::kMixed}, index++}, {arguments[0]});
  c.frame().cells = std::move(cells);
  arguments.erase(arguments.begin());
  CheckBody(c, arguments);
}

// Calling a generator function only makes a coroutine, of a second function.
void AddFunctionForValue(Checker& c, const Def& def, const Frame& frame, const Cells& cells) {
  c.AddFunction(frame, [&](TypedFunction& function) {
    function.parameters = def.signature;
    function.parameters->function = SpokenName(def.signature.function, frame.is_builtin);
    const Values arguments = AddArguments(c, function, def);
    if (def.yields == 0) {
      c.frame().on_return = [&c](const Value& value) {
        Add(c, {Operation::kReturn}, {Escaped(c, value)});
      };
      CheckBodyOfValue(c, def, arguments, cells);
      return;
    }
    const uint32_t coroutine = c.AddFunction(frame, [&](TypedFunction& body) {
      YieldAnything(c, body);
      CheckBodyOfValue(c, def, AddArguments(c, body, def), cells);
    });
    Add(c, {Operation::kReturn},
        {Add(c, {Operation::kStart, {Kind::kMixed}, coroutine}, arguments)});
  });
}

template <typename Evaluate>
Values DefaultsOf(Checker& c, const Def& def, Evaluate evaluate) {
  Values defaults;
  for (const Node* parameter : def.parameters) {
    if (!(*parameter)[0].absent()) defaults.push_back(Escaped(c, evaluate(*parameter)));
  }
  return defaults;
}

}  // namespace

void MakeCells(Checker& c, const Node& owner) {
  Frame& frame = c.frame();
  auto& captured = frame.variables->captured;
  for (auto at = captured.lower_bound({&owner, 0});
       at != captured.end() && at->first.first == &owner; ++at) {
    TypeVariable*& type = at->second.type;
    if (type == nullptr) type = &c.types.NewVariable();
    frame.cells[at->first] = {NewObject(c, ObjectForm(Object::Kind::kRecord), {Unset(c)}), type};
  }
}

Value ReadCell(Checker& c, const Cell& cell, std::string_view name) {
  Type or_unset = cell.type->type();
  or_unset.optional = true;
  const Value value = Add(c, {Operation::kMember, or_unset, 0}, {cell.object});
  RefuseUnset(c, value, name);
  return View(c, value, cell.type->type());
}

void WriteCell(Checker& c, const Cell& cell, const Value& value) {
  const Value solid = Solid(c, value);
  c.types.Widen(*cell.type, solid.type);
  Run(c, {}, Routine::kSetCell, {cell.object, solid});
}

Value CheckFunction(Checker& c, const Node& function) {
  const Def& def = c.DefOf(function);
  Values decorators;
  for (const Node& decorator : function[3].children) decorators.push_back(Check(c, decorator));
  Values held = DefaultsOf(c, def, [&](const Node& parameter) { return Check(c, parameter[0]); });
  const std::optional<Cells> cells = Capture(c, function, std::array{&def.body()});
  if (!cells) return Never(c);
  for (const auto& entry : *cells) held.push_back(entry.second.object);
  const uint32_t index = c.next_function();
  AddFunctionForValue(c, def, InnerFrame(c, &def), *cells);
  Value value = Add(c, {Operation::kClosure, {Kind::kMixed}, index}, held);
  for (size_t i = decorators.size(); i-- > 0;) value = CallValue(c, decorators[i], {{value}});
  return value;
}

// A built-in gets a copy for each mention, so that its errors can point there.
Value FunctionAsValue(Checker& c, const Def& def, bool is_builtin) {
  uint32_t index = c.next_function();
  if (is_builtin) {
    AddFunctionForValue(
        c, def, {.def = &def, .variables = &c.SpecializationFor(&def), .is_builtin = true}, {});
  } else if (Instance& instance = c.function_values[&def]; instance.walk == c.walk) {
    index = instance.index;
  } else {
    instance.walk = c.walk;
    instance.index = index;
    AddFunctionForValue(c, def, {.def = &def, .variables = &instance.body}, {});
  }
  return Add(c, {Operation::kClosure, {Kind::kMixed}, index},
             DefaultsOf(c, def, [&](const Node& parameter) { return DefaultOf(c, parameter); }));
}

Value GeneratorAsValue(Checker& c, const Node& generator, const Value& first,
                       absl::FunctionRef<void(const Value&)> body) {
  std::vector<const Node*> parts = {&generator[0], &generator[1][0]};
  for (const Node& clause : std::span(generator.children).subspan(2)) parts.push_back(&clause);
  const std::optional<Cells> cells = Capture(c, generator, parts);
  if (!cells || first.is_never()) return Never(c);
  Values given = {first};
  for (const auto& entry : *cells) given.push_back(entry.second.object);
  const Place place = c.context.place;
  const uint32_t index = c.AddFunction(InnerFrame(c, nullptr), [&](TypedFunction& function) {
    c.context.node = &generator;
    c.context.place = place;
    YieldAnything(c, function);
    const Value iterable = AddArgument(c, function, first.type);
    for (const auto& [key, cell] : *cells)
      c.frame().cells[key] = {AddArgument(c, function), cell.type};
    body(iterable);
  });
  return Add(c, {Operation::kStart, {Kind::kMixed}, index}, given);
}

}  // namespace zermelo::rules::infer
