#include "core/rules/infer/calls.h"

#include <fmt/core.h>

#include <algorithm>
#include <span>
#include <utility>

#include "core/base/text.h"
#include "core/rules/infer/arguments.h"
#include "core/rules/infer/assignments.h"
#include "core/rules/infer/builtins.h"
#include "core/rules/infer/closures.h"
#include "core/rules/infer/conditions.h"
#include "core/rules/infer/dynamic.h"
#include "core/rules/infer/expressions.h"
#include "core/rules/infer/loops.h"
#include "core/rules/infer/methods.h"
#include "core/rules/infer/names.h"
#include "core/rules/infer/prelude.h"
#include "core/rules/infer/statements.h"
#include "core/rules/infer/states.h"
#include "core/rules/infer/values.h"

namespace zermelo::rules::infer {
namespace {

// Whether inlining `def` here would never end.
bool IsInside(Checker& c, const Def& def) {
  for (const Frame* outer = &c.frame(); outer != nullptr; outer = outer->inlined_into) {
    if (outer->def == &def) return true;
  }
  return false;
}

// The context of the body of `def`, where it is inlined at the current node.
Context InlinedContext(Checker& c, const Def& def, bool is_builtin) {
  Frame& frame = c.NewFrame({.def = &def,
                             .variables = &c.SpecializationFor(&def),
                             .inlined_into = &c.frame(),
                             .is_builtin = is_builtin});
  return {&frame, def.node, c.context.place};
}

// An argument that is never assigned stays the value that it was.
void BindLocals(Checker& c, const Values& arguments) {
  Frame& frame = c.frame();
  const Def& def = *frame.def;
  std::vector<TypeVariable*>& variables = frame.variables->locals;
  while (variables.size() < def.locals.size()) variables.push_back(&c.types.NewVariable());
  c.types.Step(0, 4 * variables.size());
  frame.flow.assigned.resize(variables.size());
  MakeCells(c, *def.node);
  for (uint32_t i = 0; i < variables.size(); ++i) {
    if (!def.is_assigned[i]) {
      frame.locals.push_back(arguments[i]);
      if (const auto cell = frame.cells.find({def.node, i}); cell != frame.cells.end())
        WriteCell(c, cell->second, arguments[i]);
      continue;
    }
    // An inlined body may run again, and must not see what the last run left.
    const bool is_reset =
        i >= arguments.size() && !frame.is_builtin && frame.inlined_into != nullptr;
    frame.locals.push_back(Add(c, {Operation::kLocal, variables[i]->type(), is_reset ? 1 : 0}));
    if (i < arguments.size())
      AssignName(c, {Scope::kLocal, i, def.parameters[i]->text, nullptr, def.node},
                 Solid(c, arguments[i]));
  }
}

void CheckInstance(Checker& c, const Def& def, Instance& instance, bool is_builtin) {
  const auto give = [&](Operation how, const Value& value) {
    c.types.Widen(*instance.result, value.type);
    Add(c, {how}, {value});
  };
  Frame callee{.def = &def, .variables = &instance.body, .is_builtin = is_builtin};
  callee.on_yield = [&](const Value& value) { give(Operation::kYield, value); };
  callee.on_return = [&](const Value& value) {
    give(Operation::kReturn, def.yields > 0 ? Unset(c) : value);
  };
  instance.index = c.next_function();
  c.AddFunction(std::move(callee), [&](TypedFunction& function) {
    function.is_coroutine = def.yields > 0;
    Values arguments;
    for (TypeVariable* parameter : instance.parameters) {
      function.arguments.push_back(arguments.emplace_back(Given(c, parameter->type())).term);
    }
    CheckBody(c, arguments);
  });
}

// A kCall, a kCoroutine or a kStart of the instance of `def` for these arguments. A built-in has
// one for each call, so that its errors can point there.
Value CallInstance(Checker& c, Operation how, const Def& def, Values arguments,
                   bool is_builtin = false) {
  std::string signature;
  bool is_known = !is_builtin;
  for (Value& argument : arguments) {
    argument = Solid(c, argument);
    if (argument.is_never()) return Never(c);
    signature += c.NameOf(argument) + ";";
    is_known = is_known && !c.types.Contains(argument.type, Kind::kNever);
  }
  Instance* instance = nullptr;
  for (const auto& [open_def, open_signature, open] : c.open_instances) {
    if (open_def == &def && open_signature == signature && !is_builtin) instance = open;
  }
  if (instance == nullptr) {
    instance = &c.instances[{&def, signature, is_known ? nullptr : &c.VariableFor(Use::kResult)}];
  }
  if (instance->result == nullptr) instance->result = &c.types.NewVariable();
  for (size_t i = 0; i < arguments.size(); ++i) {
    if (i == instance->parameters.size()) instance->parameters.push_back(&c.types.NewVariable());
    c.types.Widen(*instance->parameters[i], arguments[i].type);
  }
  if (std::exchange(instance->walk, c.walk) != c.walk) {
    c.open_instances.emplace_back(&def, signature, instance);
    CheckInstance(c, def, *instance, is_builtin);
    c.open_instances.pop_back();
  }
  if (how != Operation::kStart)
    return Add(c, {how, instance->result->type(), instance->index}, arguments);
  c.types.Escape(instance->result->type());
  return Add(c, {how, {Kind::kMixed}, instance->index}, arguments);
}

// A generator's call of itself.
Value StartCoroutine(Checker& c, const Def& def, const Values& arguments) {
  return MakeGenerator(c, [&c, &def, arguments](Consumer yield) {
    const Value coroutine = CallInstance(c, Operation::kCoroutine, def, arguments);
    const Value item = Given(c, coroutine.type);
    Term loop{Operation::kFor};
    loop.blocks = {c.Nested([&] { yield(item); }), {}};
    Add(c, std::move(loop), {coroutine, item});
  });
}

Values HoldAll(Checker& c, Values values) {
  for (Value& value : values) value = Hold(c, value);
  return values;
}

// Whether it names a top-level function that seems to have @cache or @lru_cache.
bool IsCached(Checker& c, const Binding& name) {
  if (name.scope != Scope::kGlobal) return false;
  c.types.Step(0, c.file.tree.children.size() / 8);
  return std::ranges::any_of(c.file.tree.children, [&](const Node& def) {
    if (def.kind != Syntax::kDef || def.text != name.name || def[3].children.empty()) return false;
    const Node& decorator = def[3][0];
    return (decorator.kind == Syntax::kCall ? decorator[0] : decorator).text.ends_with("cache");
  });
}

// See runtime/coding/recent_calls.h.
Value CallCached(Checker& c, const Value& function, const Values& arguments) {
  Values call = {function, Unset(c), Unset(c)};
  for (size_t i = 0; i < arguments.size(); ++i) call[1 + i] = Escaped(c, arguments[i]);
  return UnlessUnset(c, Run(c, {Kind::kMixed}, Routine::kRecall, call), [&] {
    call.push_back(CallValue(c, function, {arguments}));
    return Run(c, {Kind::kMixed}, Routine::kRemember, call);
  });
}

}  // namespace

Value CheckCall(Checker& c, const Node& call) {
  const Node& callee = call[0];
  const Binding* name = c.BindingOf(callee);
  if (callee.kind == Syntax::kAttribute && name == nullptr) return CheckMethodCall(c, call);
  if (name != nullptr && name->scope == Scope::kBuiltin) return CallBuiltin(c, *name, call);
  if (name != nullptr && name->scope == Scope::kFunction) {
    NeedGame(c);
    return CallWithArguments(c, *name->function, CheckArguments(c, call, name->function),
                             /*is_builtin=*/false);
  }
  if (name != nullptr && name->scope == Scope::kGlobal && name->name == "State" &&
      c.file.state != nullptr) {
    return MakeState(c, *name, CheckArguments(c, call));
  }
  const Value given = CheckLazy(c, callee);
  if (given.call != nullptr) return (*given.call)(CheckArguments(c, call));
  const Value function = Hold(c, Solid(c, given));
  if (callee.kind == Syntax::kName && !function.type.is_any() && function.kind() != Kind::kState &&
      !function.is_never()) {
    Assert(c, AsTest(Truth(c, false)), Reason::kBadRules, [&] {
      const bool hides = std::ranges::binary_search(Builtins(), callee.text);
      return Text(c, fmt::format("{} is a value, not a function; {}", Quote(callee.text),
                                 hides ? "rename that variable, which hides the built-in"
                                       : "write [i] to index, or * to multiply"));
    });
    return Never(c);
  }
  const Arguments arguments = CheckArguments(c, call);
  if (name != nullptr && IsCached(c, *name) && arguments.is_plain() &&
      arguments.positional.size() <= 2) {
    return CallCached(c, function, arguments.positional);
  }
  return CallValue(c, function, arguments);
}

Value CallWithArguments(Checker& c, const Def& def, const Arguments& arguments, bool is_builtin) {
  if (CanMatch(def, arguments))
    return CallDef(c, def, MatchArguments(c, def, arguments, is_builtin), is_builtin);
  return CallValue(c, FunctionAsValue(c, def, is_builtin), arguments);
}

void CheckBody(Checker& c, const Values& arguments) {
  BindLocals(c, arguments);
  CheckBlock(c, c.frame().def->body());
  if (!c.frame().flow.ended) c.frame().on_return(None(c));
}

Value CallPrelude(Checker& c, std::string_view name, const Values& arguments) {
  return CallDef(c, *Prelude().FindDef(name), arguments, /*is_builtin=*/true);
}

Value CallDef(Checker& c, const Def& def, const Values& arguments, bool is_builtin) {
  if (std::ranges::any_of(arguments, &Value::is_never)) return Never(c);
  if (def.yields > 0) {
    if (c.GeneratorIsValue()) return CallInstance(c, Operation::kStart, def, arguments, is_builtin);
    const Values held = HoldAll(c, arguments);
    if (!is_builtin && IsInside(c, def)) return StartCoroutine(c, def, held);
    return MakeGenerator(
        c,
        [&c, &def, held, is_builtin](Consumer yield) {
          InlineGenerator(c, def, held, is_builtin, yield);
        },
        def.yields);
  }
  // An inlined generator cannot cross a real call.
  const bool passes_generator =
      def.returns_generator || std::ranges::any_of(arguments, &Value::is_generator);
  if (!is_builtin && (!passes_generator || IsInside(c, def))) {
    return CallInstance(c, Operation::kCall, def, arguments);
  }
  if (def.returns_generator && !is_builtin) return InlineLazyResult(c, def, arguments);
  return Inline(c, def, is_builtin ? arguments : HoldAll(c, arguments), is_builtin);
}

Value Inline(Checker& c, const Def& def, const Values& arguments, bool is_builtin,
             const std::function<Value(const Value&)>& adapt) {
  const Override<Context> inside(c.context, InlinedContext(c, def, is_builtin));
  const std::vector<Node>& body = def.body().children;
  if (body.size() == 1 && body[0].kind == Syntax::kReturn && !body[0][0].absent()) {
    BindLocals(c, arguments);

    return adapt ? adapt(Check(c, body[0][0])) : Check(c, body[0][0]);
  }
  TypeVariable& result = c.VariableFor(Use::kResult);
  Term& call = c.NewTerm({Operation::kInline});
  c.frame().on_return = [&](const Value& returned) {
    const Value value = adapt ? adapt(returned) : returned;
    c.types.Widen(result, value.type);
    Add(c, {.operation = Operation::kReturn, .target = &call}, {value});
  };
  call.blocks = {c.Nested([&] { CheckBody(c, arguments); })};
  call.type = result.type();
  return c.Append(call);
}

Value InlineLazyResult(Checker& c, const Def& def, const Values& arguments) {
  const Values held = HoldAll(c, arguments);
  const Override<Context> inside(c.context, InlinedContext(c, def, /*is_builtin=*/false));
  BindLocals(c, held);
  const std::span<const Node> body = def.body().children;
  for (const Node& statement : body.first(body.size() - 1)) CheckStatement(c, statement);
  return CheckLazy(c, body.back()[0]);
}

void InlineGenerator(Checker& c, const Def& def, const Values& arguments, bool is_builtin,
                     absl::FunctionRef<void(const Value&)> on_yield) {
  const Override<Context> inside(c.context, InlinedContext(c, def, is_builtin));
  Term& call = c.NewTerm({Operation::kInline});
  c.frame().on_yield = on_yield;
  c.frame().on_return = [&](const Value& value) {
    if (value.kind() != Kind::kNever)
      c.Fail("a generator cannot return a value; yield it, then return");
    Add(c, {.operation = Operation::kReturn, .target = &call});
  };
  call.blocks = {c.Nested([&] { CheckBody(c, arguments); })};
  c.Append(call);
}

}  // namespace zermelo::rules::infer
