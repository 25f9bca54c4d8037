// Lowers names, displays and the expressions that have no file of their own.

#include <fmt/core.h>

#include <algorithm>

#include "core/base/text.h"
#include "core/rules/check/lowering.h"
#include "core/rules/syntax/chance.h"

namespace zermelo::rules {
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

}  // namespace

// May give a stream.
Operand Lowering::Lazy(const Node& node) {
  const Visit visit(*this, node);
  Operand value = Evaluate(node);
  value.node = &node;
  return value;
}

Operand Lowering::Evaluate(const Node& node) {
  if (std::optional<Operand> input = FormulaName(node)) return *input;
  switch (node.kind) {
    case Syntax::kName:
      return Name(node.text);
    case Syntax::kInt:
      return Int(node.text);
    case Syntax::kDecimal:
      Fail("this is not a whole number, and only seconds can be compared with a fraction");
    case Syntax::kText:
      return Text(node.text);
    case Syntax::kConstant:
      return node.text == "None" ? None() : Truth(node.text == "True");
    case Syntax::kTemplate:
      return Template(node);
    case Syntax::kFormat:
      return Formatted(node);
    case Syntax::kTuple:
      return Display(node.children, Object::Kind::kTuple);
    case Syntax::kList:
      return Display(node.children, Object::Kind::kList);
    case Syntax::kSet:
      return SetDisplay(node);
    case Syntax::kGenerator:
      return Comprehension(node);
    case Syntax::kListOf:
      return Collect(Lazy(node[0]));
    case Syntax::kSetOf:
      return AsSet(Lazy(node[0]));
    case Syntax::kUnary:
      return Unary(node);
    case Syntax::kBinary: {
      const Operand left = Value(node[0]);
      return Binary(node.text, left, Value(node[1]));
    }
    case Syntax::kNot:
    case Syntax::kCompare:
      return Condition(node);
    case Syntax::kLogic:
      return Logic(node);
    case Syntax::kChoice:
      return Choice(node);
    case Syntax::kIndex: {
      if (node.children.size() > 2) Fail("give one index at a time: grid[row][column]");
      const Operand container = Value(node[0]);
      return Index(container, Value(node[1]));
    }
    case Syntax::kSlice:
      return Slice(node);
    case Syntax::kAttribute:
      return Attribute(node);
    case Syntax::kCall:
      return Call(node);
    default:
      Fail("a '*' stands only in a call, a list, a tuple or a set");
  }
}

Operand Lowering::Name(const std::string& name) {
  if (std::optional<Operand> local = LocalName(name)) return *local;
  if (hidden_fields_ != nullptr && frame().def == nullptr && hidden_fields_->contains(name)) {
    Fail(
        fmt::format("a field cannot use the field {}; put the value in a top-level name or a "
                    "parameter, and use that for both",
                    Quote(name)));
  }
  if (const auto global = file_.variables.find(name); global != file_.variables.end()) {
    NeedGame();
    return Global(global->second, Quote(name));
  }
  if (const auto* outcome = std::ranges::find(kOutcomeNames, name);
      outcome != kOutcomeNames.end()) {
    return Constant(Small(outcome - kOutcomeNames.begin()), {Kind::kOutcome});
  }
  const std::vector<std::string> builtins = BuiltinNames();
  if (file_.Defines(name) || std::ranges::count(builtins, name) > 0) {
    Fail(fmt::format("{} is a function, and those are not values; call it: {}(...)", Quote(name),
                     name));
  }
  FailUnknown(name);
}

std::optional<Operand> Lowering::LocalName(const std::string& name) {
  for (const Scope* scope = context_.scope; scope != nullptr; scope = scope->outer) {
    if (const auto found = scope->names.find(name); found != scope->names.end())
      return found->second;
  }
  const Def* def = frame().def;
  if (def == nullptr || !def->locals.contains(name)) return std::nullopt;
  const size_t index = def->locals.at(name);
  Operand local = frame().locals[index];
  if (!def->is_assigned[index] || local.stream) return local;
  local.type = frame().memory->locals[index]->type();
  if (!frame().flow.assigned[index] && !frame().is_builtin) {
    Emit({.op = Op::kRefuse,
          .b = local.reg,
          .c = Constant(kUnset, {}).reg,
          .d = Text(fmt::format("{} is used before it has a value; assign it on every path to here",
                                Quote(name)))
                   .reg});
  }
  return local;
}

Operand Lowering::Global(uint32_t slot, std::string_view name) {
  return Produce(
      globals_[slot]->type(), Op::kGlobal, slot,
      Text(fmt::format("{} is used before it has a value; define it higher up", name)).reg);
}

void Lowering::NeedGame() {
  if (frame().is_formula) Emit({.op = Op::kNeedGame});
}

void Lowering::FailUnknown(const std::string& name) {
  for (const auto& [missing, advice] : kMissingNames) {
    if (name == missing) Fail(fmt::format("there is no {} here: {}", name, advice));
  }
  if (IsAboutChance(name)) Fail(kNoChance);
  if (!frame().is_formula && std::ranges::count(program_->fields, name, &Field::name) > 0) {
    Fail(fmt::format("{} is a field, so it belongs to a position; write s.{}", Quote(name), name));
  }
  std::vector<std::string> known;
  const auto add_names = [&](const auto& names) {
    for (const auto& entry : names) known.push_back(entry.first);
  };
  for (const Scope* scope = context_.scope; scope != nullptr; scope = scope->outer)
    add_names(scope->names);
  if (frame().def != nullptr) add_names(frame().def->locals);
  if (frame().is_formula) {
    for (const Variable& input : scope_->variables) {
      if (input.name.find('.') == std::string::npos) known.push_back(input.name);
    }
  }
  add_names(file_.variables);
  add_names(file_.defs);
  known.insert(known.end(), kOutcomeNames.begin() + 1, kOutcomeNames.end());
  known.insert(known.end(), {"True", "False", "None"});
  std::ranges::copy(BuiltinNames(), std::back_inserter(known));
  Fail(fmt::format("{} is not defined{}", Quote(name), DidYouMean(name, known)));
}

// A list or a tuple.
Operand Lowering::Display(std::span<const Node> items, Object::Kind kind) {
  Operands values;
  bool is_counted = true;
  for (const Node& item : items) {
    const bool is_star = item.kind == Syntax::kStar;
    values.push_back(is_star ? Unwrap(Drained(Lazy(item[0]))) : Value(item));
    is_counted = is_counted && (!is_star || values.back().kind() == Kind::kTuple);
  }
  if (!is_counted) {
    const Operand list = Gather(items, values);
    return kind == Object::Kind::kList ? list : Collect(list, kind);
  }
  Operands members;
  for (size_t i = 0; i < items.size(); ++i) {
    if (items[i].kind == Syntax::kStar) {
      const Visit visit(*this, items[i]);
      std::ranges::copy(Members(values[i]), std::back_inserter(members));
    } else {
      members.push_back(values[i]);
    }
  }
  Operand tuple = Tuple(members);
  if (kind == Object::Kind::kTuple) return tuple;
  return ProduceFromList(NewList(*tuple.type.members), Op::kPack, static_cast<uint32_t>(kind),
                         members);
}

// A list of the `values` of `items`, with those that have a '*' spread out.
Operand Lowering::Gather(std::span<const Node> items, const Operands& values) {
  Operand list =
      ProduceFromList(NewList({}), Op::kPack, static_cast<uint32_t>(Object::Kind::kList), {});
  const auto append = [&](const Operand& item) { ChangeList("append", list, {Solid(item)}); };
  for (size_t i = 0; i < items.size(); ++i) {
    if (items[i].kind == Syntax::kStar) {
      Each(values[i], append);
    } else {
      append(values[i]);
    }
  }
  return list;
}

Operand Lowering::SetDisplay(const Node& node) {
  if (node.children.size() != 1 || node[0].kind == Syntax::kStar) {
    return AsSet(Display(node.children, Object::Kind::kList));
  }
  return Run({Kind::kSet}, Routine::kSetOf, {Expect(Kind::kInt, Value(node[0]), "a set's member")});
}

Operand Lowering::Choice(const Node& node) {
  return Either(
      CellFor(Use::kResult), "the two sides of if/else",
      [&](Label otherwise) { Branch(node[0], false, otherwise); }, [&] { return Value(node[1]); },
      [&] { return Value(node[2]); });
}

Operand Lowering::Either(Cell& cell, std::string_view what,
                         const std::function<void(Label)>& jump_if_false,
                         const std::function<Operand()>& if_true,
                         const std::function<Operand()>& if_false) {
  Operand result = Temporary(cell.type());
  const Label otherwise = out_->NewLabel();
  const Label done = out_->NewLabel();
  jump_if_false(otherwise);
  Store(cell, result.reg, if_true(), what);
  Jump(done);
  out_->Put(otherwise);
  Store(cell, result.reg, if_false(), what);
  out_->Put(done);
  result.type = cell.type();
  return result;
}

// `and` and `or`, where the value matters and not only its truth.
Operand Lowering::Logic(const Node& node) {
  constexpr std::string_view kWhat = "the sides of and/or";
  Cell& cell = CellFor(Use::kResult);
  Operand result = Temporary(cell.type());
  const Label done = out_->NewLabel();
  CheckSidesAreTests(node);
  for (const Node& side : node.children) {
    Operand value = Value(side);
    const bool is_last = &side == &node.children.back();
    if (!is_last || (node.text == "or" && cell.type().kind == Kind::kMixed))
      CheckTruthVaries(value);
    if (!is_last && node.text == "or") value.type.optional = false;
    if (!types_.Agree(cell.type(), value.type)) Widen(cell, {Kind::kMixed}, kWhat);
    Store(cell, result.reg, value, kWhat);
    if (!is_last) Jump(done, node.text == "or" ? Op::kJumpIfTrue : Op::kJumpIfFalse, result.reg);
  }
  out_->Put(done);
  result.type = cell.type();
  return result;
}

Operand Lowering::Template(const Node& node) {
  Operands pieces;
  for (const Node& piece : node.children) {
    if (piece.kind != Syntax::kText || !piece.text.empty()) pieces.push_back(Value(piece));
  }
  if (pieces.size() == 1) return pieces[0];
  return Run({Kind::kText}, Routine::kJoin, {Text(""), Tuple(pieces)});
}

Operand Lowering::Formatted(const Node& node) {
  Operand value = Value(node[0]);
  const bool has_format = !node[1].children.empty();
  if (!has_format || !node.text.empty() || !value.type.is_int())
    value = Written(value, node.text == "r");
  if (!has_format) return value;
  return Run({Kind::kText}, Routine::kFormat, {Unwrap(value), Value(node[1])});
}

Operand Lowering::Attribute(const Node& node) {
  if (node[0].IsName("math") || node[0].IsName("itertools")) FailUnknown(node.text);
  const Operand state = Unwrap(Value(node[0]));
  if (state.is_never()) return Never();
  if (state.kind() != Kind::kState) {
    Fail(fmt::format("only a State has fields, and this is {}; a method needs brackets: .{}()",
                     NameOf(state), node.text));
  }
  if (node.text != "turn") return Member(state, FieldIndex(node));
  if (file_.splits) Fail("a sum of parts cannot use s.turn: both players have the same moves");
  return Member(state, program_->fields.size());
}

}  // namespace zermelo::rules
