#include "core/rules/infer/expressions.h"

#include <fmt/core.h>

#include <utility>

#include "core/rules/infer/calls.h"
#include "core/rules/infer/collections.h"
#include "core/rules/infer/conditions.h"
#include "core/rules/infer/inputs.h"
#include "core/rules/infer/loops.h"
#include "core/rules/infer/names.h"
#include "core/rules/infer/operators.h"
#include "core/rules/infer/slips.h"
#include "core/rules/infer/states.h"
#include "core/rules/infer/values.h"

namespace zermelo::rules::infer {
namespace {

Value SetDisplay(Checker& c, const Node& node) {
  if (node.children.size() != 1 || node[0].kind == Syntax::kStar) {
    return AsSet(c, Display(c, node.children, Object::Kind::kList));
  }
  return Run(c, {Kind::kSet}, Routine::kSetOf,
             {Expect(c, Kind::kInt, Check(c, node[0]), "a set's member")});
}

// `and` and `or`, where the value matters and not only its truth.
Value AndOr(Checker& c, const Node& node) {
  constexpr std::string_view kWhat = "the sides of and/or";
  TypeVariable& result = c.VariableFor(Use::kResult);
  CheckSidesAreTests(c, node);
  Term term{.operation = Operation::kAndOr, .text = node.text};
  for (const Node& side : node.children) {
    term.blocks.push_back(c.NestedValue([&] {
      Value value = Check(c, side);
      const bool is_last = &side == &node.children.back();
      if (!is_last || (node.text == "or" && result.type().kind == Kind::kMixed)) {
        CheckTruthVaries(c, value);
      }
      Type kept = value.type;
      if (!is_last && node.text == "or") kept.optional = false;
      if (!c.types.Agree(result.type(), kept)) Widen(c, result, {Kind::kMixed}, kWhat);
      Widen(c, result, kept, kWhat);
      return value;
    }));
  }
  term.type = result.type();
  return Add(c, std::move(term));
}

Value Template(Checker& c, const Node& node) {
  Values pieces;
  for (const Node& piece : node.children) {
    if (piece.kind != Syntax::kText || !piece.text.empty()) pieces.push_back(Check(c, piece));
  }
  if (pieces.size() == 1) return pieces[0];
  return Run(c, {Kind::kText}, Routine::kJoin, {Text(c, ""), Tuple(c, pieces)});
}

Value Formatted(Checker& c, const Node& node) {
  Value value = Check(c, node[0]);
  const bool has_format = !node[1].children.empty();
  if (!has_format || !node.text.empty() || !value.type.is_int()) {
    value = Written(c, value, node.text == "r");
  }
  if (!has_format) return value;
  return Run(c, {Kind::kText}, Routine::kFormat, {Unwrap(c, value), Check(c, node[1])});
}

Value Attribute(Checker& c, const Node& node) {
  if (const Binding* dotted = c.BindingOf(node)) return ReadName(c, *dotted);
  const Value state = Unwrap(c, Check(c, node[0]));
  if (state.is_never()) return Never(c);
  if (state.kind() != Kind::kState) {
    c.Fail(fmt::format("only a State has fields, and this is {}; a method needs brackets: .{}()",
                       c.NameOf(state), node.text));
  }
  if (node.text != "turn") return Member(c, state, FieldIndex(c, node));
  if (c.file.splits) c.Fail("a sum of parts cannot use s.turn: both players have the same moves");
  return Member(c, state, c.info().fields.size());
}

Value CheckByKind(Checker& c, const Node& node) {
  RefuseMillionths(c, node);
  switch (node.kind) {
    case Syntax::kName:
      return ReadName(c, *c.BindingOf(node));
    case Syntax::kInt:
    case Syntax::kText:
    case Syntax::kConstant:
      return CheckLiteral(c, node);
    case Syntax::kDecimal:
      c.Fail("this is not a whole number, and only seconds can be compared with a fraction");
    case Syntax::kTemplate:
      return Template(c, node);
    case Syntax::kFormat:
      return Formatted(c, node);
    case Syntax::kTuple:
      return Display(c, node.children, Object::Kind::kTuple);
    case Syntax::kList:
      return Display(c, node.children, Object::Kind::kList);
    case Syntax::kSet:
      return SetDisplay(c, node);
    case Syntax::kGenerator:
      return CheckComprehension(c, node);
    case Syntax::kListOf:
      return Collect(c, CheckLazy(c, node[0]));
    case Syntax::kSetOf:
      return AsSet(c, CheckLazy(c, node[0]));
    case Syntax::kUnary:
      return CheckUnary(c, node);
    case Syntax::kBinary: {
      const Value left = Check(c, node[0]);
      return Binary(c, node.text, left, Check(c, node[1]));
    }
    case Syntax::kNot:
    case Syntax::kCompare:
      return TruthOf(c, CheckTest(c, node));
    case Syntax::kLogic:
      return AndOr(c, node);
    case Syntax::kChoice:
      return Choose(
          c, c.VariableFor(Use::kResult), "the two sides of if/else", CheckTest(c, node[0]),
          [&] { return Check(c, node[1]); }, [&] { return Check(c, node[2]); });
    case Syntax::kIndex: {
      if (node.children.size() > 2) c.Fail("give one index at a time: grid[row][column]");
      const Value container = Check(c, node[0]);
      return Index(c, container, Check(c, node[1]));
    }
    case Syntax::kSlice:
      return CheckSlice(c, node);
    case Syntax::kAttribute:
      return Attribute(c, node);
    case Syntax::kCall:
      return CheckCall(c, node);
    default:
      c.Fail("a '*' stands only in a call, a list, a tuple or a set");
  }
}

}  // namespace

Value Check(Checker& c, const Node& node) { return Solid(c, CheckLazy(c, node)); }

Value CheckLazy(Checker& c, const Node& node) {
  const Visit visit(c, node);
  Value value = CheckByKind(c, node);
  value.node = &node;
  return value;
}

Value CheckLiteral(Checker& c, const Node& node) {
  if (node.kind == Syntax::kInt) return HexadecimalInt(c, node.text);
  if (node.kind == Syntax::kText) return Text(c, node.text);
  return node.text == "None" ? None(c) : Truth(c, node.text == "True");
}

Value Choose(Checker& c, TypeVariable& result, std::string_view what, Block test,
             absl::FunctionRef<Value()> if_true, absl::FunctionRef<Value()> if_false) {
  Term term{Operation::kChoice};
  term.blocks.push_back(std::move(test));
  for (const absl::FunctionRef<Value()> side : {if_true, if_false}) {
    term.blocks.push_back(c.NestedValue([&] {
      Value value = side();
      Widen(c, result, value.type, what);
      return value;
    }));
  }
  term.type = result.type();
  return Add(c, std::move(term));
}

}  // namespace zermelo::rules::infer
