// Lowers calls of functions written in the language. Generators and built-ins are inlined. Other
// functions, and a generator's calls of itself, get an Instance for each mix of argument types.

#include <fmt/core.h>

#include <algorithm>

#include "core/base/text.h"
#include "core/rules/check/lowering.h"

namespace zermelo::rules {
namespace {

constexpr auto kLazyBuiltins = std::to_array<std::string_view>(
    {"combinations", "enumerate", "permutations", "product", "reversed", "zip"});

std::string ResultOf(const Def& def) {
  return fmt::format("what {} {}", def.node->text, def.yields > 0 ? "yields" : "returns");
}

// Of the prelude's public functions.
bool TakesInt(std::string_view function, std::string_view parameter) {
  return parameter != "iterable" && function != "sum" && function != "sorted";
}

}  // namespace

std::optional<Operand> Lowering::Arguments::TakeKeyword(std::string_view name) {
  const auto found = std::ranges::find_if(
      keywords, [&](const auto& keyword) { return keyword.first->text == name; });
  if (found == keywords.end()) return std::nullopt;
  Operand value = std::move(found->second);
  keywords.erase(found);
  return value;
}

Operand Lowering::Call(const Node& node) {
  const Node& callee = node[0];
  const auto imported = [&](const std::string& name) {
    const auto found = file_.imports.find(name);
    return found == file_.imports.end() || frame().is_builtin ? name : found->second;
  };
  if (callee.kind == Syntax::kAttribute) {
    const std::string owner = callee[0].kind == Syntax::kName ? imported(callee[0].text) : "";
    return owner == "math" || owner == "itertools" ? CallBuiltin(callee.text, node)
                                                   : CallMethod(node);
  }
  if (callee.kind != Syntax::kName)
    Fail("only a function's name can be called; write * to multiply");
  const Def* def = frame().is_builtin ? nullptr : file_.FindDef(callee.text);
  if (def == nullptr) return CallBuiltin(imported(callee.text), node);
  NeedGame();
  return CallDef(*def, Match(*def, ArgumentsOf(node, def), false), false);
}

Lowering::Arguments Lowering::ArgumentsOf(const Node& call, const Def* callee) {
  const std::span<const Node> all = std::span(call.children).subspan(1);
  const auto named = std::ranges::find(all, Syntax::kKeyword, &Node::kind);
  const std::span<const Node> unnamed(all.begin(), named);
  Arguments arguments;
  Operands values;
  bool is_counted = true;
  for (const Node& argument : unnamed) {
    const bool is_star = argument.kind == Syntax::kStar;
    Operand value = is_star ? Unwrap(Drained(Lazy(argument[0]))) : Lazy(argument);
    if (is_star && value.kind() != Kind::kTuple && callee != nullptr) {
      std::span<const Node> open = callee->parameters();
      for (const Node& keyword : std::span(named, all.end())) {
        open = {open.begin(), std::ranges::find(open, keyword.text, &Node::text)};
      }
      const size_t later = &unnamed.back() - &argument;
      open = open.subspan(std::min(open.size(), arguments.positional.size()));
      open = open.first(open.size() - std::min(open.size(), later));
      value = Tuple(Spread(value, open, /*may_default=*/later == 0));
    }
    if (is_star && value.kind() == Kind::kTuple) {
      std::ranges::copy(Members(value), std::back_inserter(arguments.positional));
    } else {
      arguments.positional.push_back(value);
      is_counted = is_counted && !is_star;
    }
    values.push_back(std::move(value));
  }
  if (!is_counted) {
    arguments.positional.clear();
    arguments.spread = Gather(unnamed, values);
  }
  for (const Node& keyword : std::span(named, all.end())) {
    types_.Step(0, arguments.keywords.size() / 8);
    if (arguments.TakeKeyword(keyword.text))
      keyword.place.Fail(fmt::format("{} is given twice", Quote(keyword.text)));
    const bool is_field = callee == nullptr && (call[0].IsName("move") || call[0].IsName("State"));
    if (keyword.text == "key" && file_.FindDef(call[0].text) == nullptr && !is_field) {
      keyword.place.Fail("there is no key=; compare tuples: min((cost(x), x) for x in xs)");
    }
    const Operand value = is_field ? FieldValue(keyword.text, keyword[0]) : Lazy(keyword[0]);
    arguments.keywords.emplace_back(&keyword, callee == nullptr ? Solid(value) : value);
  }
  return arguments;
}

// A value for each of `parameters` from `*items`, whose length is known only at run time.
Operands Lowering::Spread(const Operand& items, std::span<const Node> parameters,
                          bool may_default) {
  const Operand list = AsList(items);
  if (list.is_never()) return {parameters.size(), Never()};
  const auto needed = std::ranges::count_if(
      parameters, [&](const Node& parameter) { return !may_default || parameter[0].absent(); });
  Run({}, Routine::kUnpack, {list, Int(needed), Int(std::ssize(parameters))});
  const Operand length = Produce({Kind::kInt}, Op::kLength, list.reg);
  Operands values;
  for (const Node& parameter : parameters) {
    const Register index = Int(std::ssize(values)).reg;
    const auto item = [&] { return Produce(list.type.item->type(), Op::kItem, list.reg, index); };
    if (std::ssize(values) < needed) {
      values.push_back(item());
      continue;
    }
    values.push_back(Either(
        CellFor(Use::kResult, &parameter), "an argument from '*' and its default",
        [&](Label missing) { Jump(missing, Op::kJumpIfAtMost, length.reg, index); }, item,
        [&] { return DefaultOf(parameter); }));
  }
  return values;
}

// A built-in's defaults are constants. A file's are worked out once, at its def.
Operand Lowering::DefaultOf(const Node& parameter) {
  const auto slot = file_.hidden.find(&parameter);
  if (slot == file_.hidden.end()) return Evaluate(parameter[0]);
  return Global(slot->second, "the function");
}

// A value for each of the function's parameters.
Operands Lowering::Match(const Def& def, const Arguments& arguments, bool is_builtin) {
  const std::vector<Node>& parameters = def.parameters();
  const std::string& name = def.node->text;
  if (arguments.spread) Fail(fmt::format("{} cannot be given '*'; list its arguments", name));
  if (arguments.positional.size() > parameters.size()) {
    Fail(fmt::format("{} takes at most {} argument{}, but is given {}", name, parameters.size(),
                     parameters.size() == 1 ? "" : "s", arguments.positional.size()));
  }
  std::vector<std::optional<Operand>> given(arguments.positional.begin(),
                                            arguments.positional.end());
  given.resize(parameters.size());
  for (const auto& [keyword, value] : arguments.keywords) {
    const auto local = def.locals.find(keyword->text);
    if (local == def.locals.end() || local->second >= parameters.size()) {
      std::vector<std::string> names;
      std::ranges::transform(parameters, std::back_inserter(names), &Node::text);
      keyword->place.Fail(fmt::format("{} has no argument {}{}", name, Quote(keyword->text),
                                      DidYouMean(keyword->text, names)));
    }
    if (given[local->second])
      keyword->place.Fail(fmt::format("{} is given twice", Quote(keyword->text)));
    given[local->second] = value;
  }
  Operands values;
  for (const Node& parameter : parameters) {
    if (const std::optional<Operand>& value = given[values.size()]) {
      const bool may_be_lazy =
          is_builtin ? parameter.text == "iterable" : def.single_use.contains(parameter.text);
      values.push_back(may_be_lazy ? *value : Solid(*value));
      const Operand& passed = values.back();
      if (is_builtin && TakesInt(name, parameter.text) && !passed.type.is_int() &&
          passed.kind() != Kind::kNever) {
        Expect(Kind::kInt, passed, fmt::format("the argument {} of {}", parameter.text, name));
      }
    } else if (parameter[0].absent()) {
      Fail(fmt::format("{} needs its argument {}", name, Quote(parameter.text)));
    } else {
      values.push_back(DefaultOf(parameter));
    }
  }
  return values;
}

Operand Lowering::CallPrelude(std::string_view name, const Operands& arguments) {
  return CallDef(*Prelude().FindDef(name), arguments, /*is_builtin=*/true);
}

Operand Lowering::CallDef(const Def& def, Operands arguments, bool is_builtin) {
  if (std::ranges::any_of(arguments, &Operand::is_never)) return Never();
  if (def.yields > 0) {
    for (Operand& argument : arguments) argument = Snapshot(argument);
    return Stream([this, &def, arguments, is_builtin](const Consumer& consumer) {
      Generate(def, arguments, is_builtin, consumer);
    });
  }
  if (is_builtin) return Inline(def, arguments, is_builtin);
  // A generator exists only while code is written, so it cannot cross a real call.
  const bool takes_generator = std::ranges::any_of(
      arguments, [](const Operand& argument) { return argument.stream != nullptr; });
  if (ReturnsGenerator(def) && !IsInside(def)) return InlineLazyResult(def, arguments);
  if (takes_generator && !IsInside(def)) return Inline(def, arguments, is_builtin);
  const Instance& instance = Instantiate(def, arguments);
  return ProduceFromList(instance.result->type(), Op::kCall, instance.index, arguments);
}

Lowering::Frame Lowering::InlinedFrame(const Def& def, bool is_builtin) {
  std::unique_ptr<Memory>& memory =
      frame().memory->inlined[{context_.node, def.node, Use::kInlined}];
  if (memory == nullptr) memory = std::make_unique<Memory>();
  return {.def = &def, .memory = memory.get(), .inlined_into = &frame(), .is_builtin = is_builtin};
}

Operand Lowering::Inline(const Def& def, const Operands& arguments, bool is_builtin) {
  Frame inner = InlinedFrame(def, is_builtin);
  const Override<Context> context(context_, {&inner, nullptr, def.node, context_.place});
  const std::vector<Node>& body = def.body().children;
  if (body.size() == 1 && body[0].kind == Syntax::kReturn && !body[0][0].absent()) {
    BindLocals(arguments);
    return Value(body[0][0]);
  }
  Cell& cell = CellFor(Use::kResult);
  Operand result = Temporary(cell.type());
  const Label done = out_->NewLabel();
  inner.on_return = [&](const Operand& value) {
    Store(cell, result.reg, value, is_builtin ? "the items" : ResultOf(def));
    Jump(done);
  };
  Body(arguments);
  out_->Put(done);
  result.type = cell.type();
  return result;
}

// Whether its only return is its last statement, and plainly gives a generator.
bool Lowering::ReturnsGenerator(const Def& def) const {
  if (def.returns != 1 || def.body().children.back().kind != Syntax::kReturn) return false;
  const Node& value = def.body().children.back()[0];
  if (value.kind != Syntax::kCall) return value.kind == Syntax::kGenerator;
  if (const Def* callee = file_.FindDef(value[0].text)) return callee->yields > 0;
  return std::ranges::count(kLazyBuiltins, value[0].text) > 0;
}

// For a function that ReturnsGenerator.
Operand Lowering::InlineLazyResult(const Def& def, const Operands& arguments) {
  Operands kept;
  for (const Operand& argument : arguments) kept.push_back(Snapshot(argument));
  const auto inner = std::make_shared<Frame>(InlinedFrame(def, /*is_builtin=*/false));
  const Override<Context> context(context_, {inner.get(), nullptr, def.node, context_.place});
  BindLocals(kept);
  const std::span<const Node> body = def.body().children;
  for (const Node& statement : body.first(body.size() - 1)) Statement(statement);
  Operand result = Lazy(body.back()[0]);
  if (result.stream) {
    // The generator uses the frame, so it keeps it alive.
    result.stream = [inner, loop = result.stream](const Consumer& consumer) { loop(consumer); };
  }
  return result;
}

// Whether inlining `def` here would never end.
bool Lowering::IsInside(const Def& def) const {
  for (const Frame* outer = &frame(); outer != nullptr; outer = outer->inlined_into) {
    if (outer->def == &def) return true;
  }
  return false;
}

// `on_yield` is called for every yield.
void Lowering::InlineGenerator(const Def& def, const Operands& arguments, bool is_builtin,
                               const Consumer& on_yield) {
  Frame inner = InlinedFrame(def, is_builtin);
  const Override<Context> context(context_, {&inner, nullptr, def.node, context_.place});
  const Label done = out_->NewLabel();
  inner.on_yield = on_yield;
  inner.on_return = [&](const Operand& value) {
    if (value.kind() != Kind::kNever)
      Fail("a generator cannot return a value; yield it, then return");
    Jump(done);
  };
  Body(arguments);
  out_->Put(done);
}

void Lowering::Generate(const Def& def, const Operands& arguments, bool is_builtin,
                        const Consumer& consumer) {
  if (IsInside(def)) {
    RunCoroutine(def, arguments, consumer);
    return;
  }
  if (def.yields == 1) {
    InlineGenerator(def, arguments, is_builtin, consumer);
    return;
  }
  // The consumer is written once. Each yield jumps to it, and it jumps back.
  Cell& cell = CellFor(Use::kYielded);
  Operand item = Temporary(cell.type());
  const Register which = Temporary({Kind::kInt}).reg;
  const Label body = out_->NewLabel();
  const Label done = out_->NewLabel();
  std::vector<Label> resumptions;
  InlineGenerator(def, arguments, is_builtin, [&](const Operand& value) {
    Store(cell, item.reg, value, ResultOf(def));
    Emit({.op = Op::kCopy, .a = which, .b = Int(std::ssize(resumptions)).reg});
    Jump(body);
    out_->Put(resumptions.emplace_back(out_->NewLabel()));
  });
  Jump(done);
  out_->Put(body);
  item.type = cell.type();
  consumer(item);
  for (int64_t i = 0; i < std::ssize(resumptions); ++i) {
    Jump(resumptions[i], Op::kJumpIfEqual, which, Int(i).reg);
  }
  out_->Put(done);
}

void Lowering::RunCoroutine(const Def& def, const Operands& arguments, const Consumer& consumer) {
  const Instance& instance = Instantiate(def, arguments);
  const Operand coroutine = ProduceFromList({Kind::kMixed}, Op::kStart, instance.index, arguments);
  const Label top = out_->NewLabel();
  const Label done = out_->NewLabel();
  out_->Put(top);
  const Operand next = Produce({Kind::kMixed}, Op::kResume, instance.index, coroutine.reg);
  Jump(done, Op::kJumpIfEqual, next.reg, Constant(kUnset, {}).reg);
  consumer(Produce(instance.result->type(), Op::kCopy, next.reg));
  Jump(top, Op::kLoop);
  out_->Put(done);
}

// An argument that is never assigned stays the operand that it was.
void Lowering::BindLocals(const Operands& arguments) {
  const Def& def = *frame().def;
  std::vector<Cell*>& cells = frame().memory->locals;
  while (cells.size() < def.locals.size()) cells.push_back(&types_.NewCell());
  types_.Step(0, cells.size());
  frame().flow.assigned.resize(cells.size());
  for (size_t i = 0; i < cells.size(); ++i) {
    if (!def.is_assigned[i]) {
      frame().locals.push_back(arguments[i]);
      continue;
    }
    Operand& local = frame().locals.emplace_back(Temporary(cells[i]->type()));
    local.is_variable = true;
    if (i < arguments.size()) {
      AssignName(def.parameters()[i].text, arguments[i]);
    } else if (!frame().is_builtin && frame().inlined_into != nullptr) {
      Emit({.op = Op::kCopy, .a = local.reg, .b = Constant(kUnset, {}).reg});
    }
  }
}

void Lowering::Body(const Operands& arguments) {
  BindLocals(arguments);
  Block(frame().def->body());
  if (!frame().flow.ended) frame().on_return(None());
}

Lowering::Instance& Lowering::Instantiate(const Def& def, const Operands& arguments) {
  std::string signature;
  bool is_known = true;
  for (const Operand& argument : arguments) {
    signature += NameOf(Solid(argument)) + ";";
    is_known = is_known && !types_.Contains(argument.type, Kind::kNever);
  }
  Instance* instance = nullptr;
  for (const auto& [open_def, open_signature, open] : open_instances_) {
    if (open_def == &def && open_signature == signature) instance = open;
  }
  if (instance == nullptr) {
    instance = &instances_[{&def, signature, is_known ? nullptr : &CellFor(Use::kResult)}];
  }
  if (instance->result == nullptr) instance->result = &types_.NewCell();
  for (size_t i = 0; i < arguments.size(); ++i) {
    if (i == instance->parameters.size()) instance->parameters.push_back(&types_.NewCell());
    Widen(*instance->parameters[i], arguments[i].type, "an argument");
  }
  if (std::exchange(instance->walk, walk_) != walk_) {
    open_instances_.emplace_back(&def, signature, instance);
    WriteInstance(def, *instance);
    open_instances_.pop_back();
  }
  return *instance;
}

void Lowering::WriteInstance(const Def& def, Instance& instance) {
  const auto give = [&](Op op, const Operand& value) {
    Widen(*instance.result, value.type, ResultOf(def));
    Emit({.op = op, .b = Box(value)});
  };
  Frame callee{.def = &def, .memory = &instance.memory};
  callee.on_yield = [&](const Operand& value) { give(Op::kYield, value); };
  callee.on_return = [&](const Operand& value) {
    give(Op::kReturn, def.yields > 0 ? Constant(kUnset, {}) : value);
  };
  instance.index = static_cast<uint32_t>(program_->functions.size());
  WriteFunction(std::move(callee), [&] {
    Operands parameters;
    for (Cell* parameter : instance.parameters) parameters.push_back(Temporary(parameter->type()));
    Body(parameters);
  });
}

}  // namespace zermelo::rules
