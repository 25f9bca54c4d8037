#include "core/rules/infer/calls.h"

#include <fmt/core.h>

#include <algorithm>
#include <span>
#include <utility>

#include "core/base/text.h"
#include "core/rules/infer/arguments.h"
#include "core/rules/infer/assignments.h"
#include "core/rules/infer/builtins.h"
#include "core/rules/infer/expressions.h"
#include "core/rules/infer/loops.h"
#include "core/rules/infer/methods.h"
#include "core/rules/infer/names.h"
#include "core/rules/infer/prelude.h"
#include "core/rules/infer/statements.h"
#include "core/rules/infer/values.h"

namespace zermelo::rules::infer {
namespace {

std::string ResultOf(const Def& def) {
  return fmt::format("what {} {}", def.node->text, def.yields > 0 ? "yields" : "returns");
}

// Whether inlining `def` here would never end.
bool IsInside(Checker& c, const Def& def) {
  for (const Frame* outer = &c.frame(); outer != nullptr; outer = outer->inlined_into) {
    if (outer->def == &def) return true;
  }
  return false;
}

// The context of the body of `def`, where it is inlined at the current node.
Context InlinedContext(Checker& c, const Def& def, bool is_builtin) {
  std::unique_ptr<Specialization>& variables = c.frame().variables->inlined[{c.context.node, &def}];
  if (variables == nullptr) variables = std::make_unique<Specialization>();
  Frame& frame = c.NewFrame({.def = &def,
                             .variables = variables.get(),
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
  for (uint32_t i = 0; i < variables.size(); ++i) {
    if (!def.is_assigned[i]) {
      frame.locals.push_back(arguments[i]);
      continue;
    }
    // An inlined body may run again, and must not see what the last run left.
    const bool is_reset =
        i >= arguments.size() && !frame.is_builtin && frame.inlined_into != nullptr;
    frame.locals.push_back(Add(c, {Operation::kLocal, variables[i]->type(), is_reset ? 1 : 0}));
    if (i < arguments.size())
      AssignName(c, {Scope::kLocal, i, def.parameters()[i].text}, arguments[i]);
  }
}

void CheckBody(Checker& c, const Values& arguments) {
  BindLocals(c, arguments);
  CheckBlock(c, c.frame().def->body());
  if (!c.frame().flow.ended) c.frame().on_return(None(c));
}

void CheckInstance(Checker& c, const Def& def, Instance& instance) {
  const auto give = [&](Operation how, const Value& value) {
    Widen(c, *instance.result, value.type, ResultOf(def));
    Add(c, {how}, {value});
  };
  Frame callee{.def = &def, .variables = &instance.body};
  callee.on_yield = [&](const Value& value) { give(Operation::kYield, value); };
  callee.on_return = [&](const Value& value) {
    give(Operation::kReturn, def.yields > 0 ? Unset(c) : value);
  };
  instance.index = c.next_function();
  c.AddFunction(std::move(callee), [&](TypedFunction& function) {
    Values arguments;
    for (TypeVariable* parameter : instance.parameters) {
      function.arguments.push_back(arguments.emplace_back(Given(c, parameter->type())).term);
    }
    CheckBody(c, arguments);
  });
}

// A kCall or a kCoroutine of the instance of `def` for these arguments.
Value CallInstance(Checker& c, Operation how, const Def& def, const Values& arguments) {
  std::string signature;
  bool is_known = true;
  for (const Value& argument : arguments) {
    signature += c.NameOf(Solid(c, argument)) + ";";
    is_known = is_known && !c.types.Contains(argument.type, Kind::kNever);
  }
  Instance* instance = nullptr;
  for (const auto& [open_def, open_signature, open] : c.open_instances) {
    if (open_def == &def && open_signature == signature) instance = open;
  }
  if (instance == nullptr) {
    instance = &c.instances[{&def, signature, is_known ? nullptr : &c.VariableFor(Use::kResult)}];
  }
  if (instance->result == nullptr) instance->result = &c.types.NewVariable();
  for (size_t i = 0; i < arguments.size(); ++i) {
    if (i == instance->parameters.size()) instance->parameters.push_back(&c.types.NewVariable());
    Widen(c, *instance->parameters[i], arguments[i].type, "an argument");
  }
  if (std::exchange(instance->walk, c.walk) != c.walk) {
    c.open_instances.emplace_back(&def, signature, instance);
    CheckInstance(c, def, *instance);
    c.open_instances.pop_back();
  }
  return Add(c, {how, instance->result->type(), instance->index}, arguments);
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

}  // namespace

Value CheckCall(Checker& c, const Node& call) {
  const Node& callee = call[0];
  const Binding* name = c.BindingOf(callee);
  if (callee.kind == Syntax::kAttribute && name == nullptr) return CheckMethodCall(c, call);
  if (name == nullptr) c.Fail("only a function's name can be called; write * to multiply");
  if (name->scope == Scope::kUndefined) FailUndefined(c, *name);
  if (name->scope != Scope::kFunction && name->scope != Scope::kBuiltin) {
    c.Fail(fmt::format("{} is a value, not a function; write [i] to index, or * to multiply",
                       Quote(name->name)));
  }
  if (name->scope == Scope::kBuiltin || c.frame().is_builtin)
    return CallBuiltin(c, name->name, call);
  NeedGame(c);
  const Def& def = *name->function;
  return CallDef(c, def, MatchArguments(c, def, CheckArguments(c, call, &def), false), false);
}

Value CallPrelude(Checker& c, std::string_view name, const Values& arguments) {
  return CallDef(c, *Prelude().FindDef(name), arguments, /*is_builtin=*/true);
}

Value CallDef(Checker& c, const Def& def, const Values& arguments, bool is_builtin) {
  if (std::ranges::any_of(arguments, &Value::is_never)) return Never(c);
  if (def.yields > 0) {
    const Values held = HoldAll(c, arguments);
    if (IsInside(c, def)) return StartCoroutine(c, def, held);
    return MakeGenerator(
        c,
        [&c, &def, held, is_builtin](Consumer yield) {
          InlineGenerator(c, def, held, is_builtin, yield);
        },
        def.yields, ResultOf(def));
  }
  // A generator is never a value at run time, so it cannot cross a real call.
  const bool passes_generator =
      def.returns_generator || std::ranges::any_of(arguments, &Value::is_generator);
  if (!is_builtin && (!passes_generator || IsInside(c, def))) {
    return CallInstance(c, Operation::kCall, def, arguments);
  }
  return def.returns_generator && !is_builtin ? InlineLazyResult(c, def, arguments)
                                              : Inline(c, def, arguments, is_builtin);
}

Value Inline(Checker& c, const Def& def, const Values& arguments, bool is_builtin) {
  const Override<Context> inside(c.context, InlinedContext(c, def, is_builtin));
  const std::vector<Node>& body = def.body().children;
  if (body.size() == 1 && body[0].kind == Syntax::kReturn && !body[0][0].absent()) {
    BindLocals(c, arguments);
    return Check(c, body[0][0]);
  }
  TypeVariable& result = c.VariableFor(Use::kResult);
  Term& call = c.NewTerm({Operation::kInline});
  c.frame().on_return = [&](const Value& value) {
    Widen(c, result, value.type, is_builtin ? "the items" : ResultOf(def));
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
