#include "core/rules/infer/expressions.h"

#include <fmt/core.h>
#include <gmpxx.h>

#include <cstdlib>
#include <optional>
#include <utility>

#include "core/rules/infer/assignments.h"
#include "core/rules/infer/calls.h"
#include "core/rules/infer/closures.h"
#include "core/rules/infer/collections.h"
#include "core/rules/infer/conditions.h"
#include "core/rules/infer/dynamic.h"
#include "core/rules/infer/field_shapes.h"
#include "core/rules/infer/inputs.h"
#include "core/rules/infer/loops.h"
#include "core/rules/infer/names.h"
#include "core/rules/infer/operators.h"
#include "core/rules/infer/slips.h"
#include "core/rules/infer/states.h"
#include "core/rules/infer/values.h"

namespace zermelo::rules::infer {
namespace {

// `and` and `or`, where the value matters and not only its truth.
Value AndOr(Checker& c, const Node& node) {
  TypeVariable& result = c.VariableFor(Use::kResult);
  CheckSidesAreTests(c, node);
  Term term{.operation = Operation::kAndOr, .text = node.text};
  for (const Node& side : node.children) {
    term.blocks.push_back(c.NestedValue([&] {
      Value value = Check(c, side);
      const bool is_last = &side == &node.children.back();
      if (!is_last) CheckTruthVaries(c, value);
      Type kept = value.type;
      if (!is_last && node.text == "or") kept.optional = false;
      c.types.Widen(result, kept);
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
  if (node[1].children.empty() && !value.type.is_any()) return Written(c, value, node.text == "r");
  if (!node.text.empty()) value = Written(c, value, node.text == "r");
  return Run(c, {Kind::kText}, Routine::kFormat,
             {Exposed(c, value), node[1].absent() ? Text(c, "") : Check(c, node[1])});
}

Value Attribute(Checker& c, const Node& node) {
  if (const Binding* dotted = c.BindingOf(node)) return ReadName(c, *dotted);
  const Value owner = Unwrap(c, Check(c, node[0]));
  if (owner.is_never()) return Never(c);
  if (owner.kind() != Kind::kState || IsOfStatesClass(c, node.text))
    return ReadAttribute(c, owner, node.text);
  if (node.text != "turn") {
    const size_t index = FieldIndex(c, node);
    const Value member = Member(c, owner, index);
    return c.fields[index].is_general ? ReadGeneralField(c, index, member) : member;
  }
  c.info().names_turn = true;
  return Member(c, owner, c.fields.size());
}

// It may not run, so the name is not sure to have a value afterwards.
Value Named(Checker& c, const Node& node) {
  Value value = Hold(c, Check(c, node[1]));
  const Override<Flow> unchanged(c.frame().flow, c.frame().flow);
  AssignName(c, *c.BindingOf(node[0]), value);
  return value;
}

Value Choice(Checker& c, const Node& node) {
  if (const std::optional<bool> truth = KnownTruth(c, node[0]))
    return Check(c, node[*truth ? 1 : 2]);
  return Choose(
      c, c.VariableFor(Use::kResult), CheckTest(c, node[0]), [&] { return Check(c, node[1]); },
      [&] { return Check(c, node[2]); });
}

Value CheckByKind(Checker& c, const Node& node) {
  RefuseMillionths(c, node);
  switch (node.kind) {
    case Syntax::kName:
    case Syntax::kHidden:
      return ReadName(c, *c.BindingOf(node));
    case Syntax::kInt:
    case Syntax::kFloat:
    case Syntax::kDecimal:
    case Syntax::kText:
    case Syntax::kConstant:
      return CheckLiteral(c, node);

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
      return CollectSet(c, CheckLazy(c, node[0]));
    case Syntax::kDict:
      return DictDisplay(c, node);
    case Syntax::kDictOf:
      return DictComprehension(c, node);
    case Syntax::kUnary:
      return CheckUnary(c, node);
    case Syntax::kBinary:
      return CheckBinary(c, node);
    case Syntax::kNot:
    case Syntax::kCompare:
      return TruthOf(c, CheckTest(c, node));
    case Syntax::kLogic:
      return AndOr(c, node);
    case Syntax::kChoice:
      return Choice(c, node);
    case Syntax::kNamed:
      return Named(c, node);
    case Syntax::kLambda:
      return CheckFunction(c, node);
    case Syntax::kRefused:
      c.Fail(node.text);
    case Syntax::kIndex: {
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
  if (node.kind == Syntax::kFloat) return Float(c, std::strtod(node.text.c_str(), nullptr));
  if (node.kind == Syntax::kDecimal) return Float(c, mpz_class(node.text, 16).get_d() / 1e6);
  return node.text == "True" || node.text == "False" ? Truth(c, node.text == "True") : None(c);
}

Value Choose(Checker& c, TypeVariable& result, Block test, absl::FunctionRef<Value()> if_true,
             absl::FunctionRef<Value()> if_false) {
  Term term{Operation::kChoice};
  term.blocks.push_back(std::move(test));
  for (const absl::FunctionRef<Value()> side : {if_true, if_false}) {
    term.blocks.push_back(c.NestedValue([&] {
      Value value = side();
      c.types.Widen(result, value.type);
      return value;
    }));
  }
  term.type = result.type();
  return Add(c, std::move(term));
}

}  // namespace zermelo::rules::infer
