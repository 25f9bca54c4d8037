// Lowers tests and comparisons to jumps.

#include <fmt/core.h>

#include <algorithm>

#include "core/rules/check/lowering.h"

namespace zermelo::rules {

Operand Lowering::Condition(const Node& node) {
  return Test([&](Label is_false) { Branch(node, false, is_false); });
}

Operand Lowering::Test(const std::function<void(Label)>& jump_if_false) {
  const Label done = out_->NewLabel();
  Operand truth = Produce({Kind::kBool}, Op::kCopy, Truth(false).reg);
  jump_if_false(done);
  Emit({.op = Op::kCopy, .a = truth.reg, .b = Truth(true).reg});
  out_->Put(done);
  return truth;
}

void Lowering::Branch(const Node& node, bool when, Label target) {
  const Visit visit(*this, node);
  if (node.kind == Syntax::kNot) {
    Branch(node[0], !when, target);
  } else if (node.kind == Syntax::kCompare) {
    BranchOnChain(node, when, target);
  } else if (node.kind == Syntax::kLogic) {
    CheckSidesAreTests(node);
    const bool decisive = node.text == "or";
    const Label done = out_->NewLabel();
    for (size_t i = 0; i + 1 < node.children.size(); ++i) {
      Branch(node[i], decisive, decisive == when ? target : done);
    }
    Branch(node.children.back(), when, target);
    out_->Put(done);
  } else {
    const Operand value = Lazy(node);
    if (value.stream) Fail("a generator is always true; write any(...), or make it a list");
    CheckTruthVaries(value);
    Jump(target, when ? Op::kJumpIfTrue : Op::kJumpIfFalse, Box(value));
  }
}

void Lowering::BranchOnChain(const Node& node, bool when, Label target) {
  const Label done = out_->NewLabel();
  const auto side = [&](size_t i) -> const Node& { return i == 0 ? node[0] : node[i][0]; };
  bool has_time = false;
  for (size_t i = 0; i < node.children.size(); ++i) has_time = has_time || IsMillionths(side(i));
  Operand left = has_time ? InMillionths(node[0]) : Value(node[0]);
  for (size_t i = 1; i < node.children.size(); ++i) {
    const Node& relation = node[i];
    const Visit visit(*this, relation);
    const bool is_last = i + 1 == node.children.size();
    CheckComparedNames(side(i - 1), relation.text, side(i));
    Operand right = has_time ? InMillionths(side(i)) : Lazy(side(i));
    if (!is_last || !relation.text.ends_with("in")) right = Solid(right);
    CheckSequenceKinds(left, relation.text, right);
    BranchOnRelation(relation.text, left, right, is_last && when, is_last || !when ? target : done);
    left = std::move(right);
  }
  out_->Put(done);
}

void Lowering::BranchOnRelation(const std::string& relation, const Operand& a, const Operand& b,
                                bool when, Label target) {
  if (relation.ends_with("in")) {
    Jump(target, (relation == "in") == when ? Op::kJumpIfTrue : Op::kJumpIfFalse,
         Contains(b, a).reg);
    return;
  }
  if (relation[0] == '<' || relation[0] == '>') {
    BranchOnOrder(relation, Unwrap(a), Unwrap(b), when, target);
    return;
  }
  const auto is_unique = [](const Operand& value) {
    return value.kind() == Kind::kNever || value.kind() == Kind::kBool ||
           value.kind() == Kind::kOutcome;
  };
  if (relation.starts_with("is") && !is_unique(a) && !is_unique(b)) {
    Fail("'is' is only for None; write == or != to compare values");
  }
  CheckComparable(a.type, b.type);
  const bool is_equality = relation == "==" || relation == "is";
  Jump(target, is_equality == when ? Op::kJumpIfEqual : Op::kJumpIfUnequal, Box(a), Box(b));
}

void Lowering::BranchOnOrder(const std::string& relation, Operand a, Operand b, bool when,
                             Label target) {
  if (a.is_never() || b.is_never()) return;
  CheckComparable(a.type, b.type);
  if (relation[0] == '>') std::swap(a, b);
  const bool is_strict = relation.size() == 1;
  if (a.kind() == Kind::kSet) {
    const Label done = out_->NewLabel();
    if (is_strict) Jump(when ? done : target, Op::kJumpIfEqual, a.reg, b.reg);
    Jump(target, when ? Op::kJumpIfFalse : Op::kJumpIfTrue,
         Run(a.type, Routine::kDifference, {a, b}).reg);
    out_->Put(done);
    return;
  }
  CheckOrdered(a.type);
  if (!when) std::swap(a, b);
  Jump(target, is_strict == when ? Op::kJumpIfLess : Op::kJumpIfAtMost, Box(a), Box(b));
}

// Gives something that is true if it does.
Operand Lowering::Contains(const Operand& container, const Operand& item) {
  const Operand whole = Unwrap(container);
  if (whole.is_never() || item.is_never()) return Never();
  if (whole.stream) return CallPrelude("_has", {whole, item});
  if (whole.kind() == Kind::kSet) {
    CheckComparable(item.type, {Kind::kInt});
    return Run({Kind::kBool}, Routine::kSetContains, {whole, item});
  }
  if (whole.kind() == Kind::kRange) {
    Operands arguments = Members(whole);
    arguments.push_back(Expect(Kind::kInt, item, "what is looked for in a range"));
    return Run({Kind::kBool}, Routine::kRangeContains, arguments);
  }
  return Produce({Kind::kInt}, Op::kAdd, Search("find", whole, item).reg, Int(1).reg);
}

void Lowering::CheckComparable(const Type& a, const Type& b) {
  if ((a.kind == Kind::kOutcome && b.is_int()) || (b.kind == Kind::kOutcome && a.is_int())) {
    Fail(
        "an outcome cannot be compared with a number; write s.turn == 0 for the first player, and "
        "s.turn == 1 for the second");
  }
  if (!types_.Agree(a, b)) {
    Fail(fmt::format("{} cannot be compared with {}; convert one of them", types_.Name(a),
                     types_.Name(b)));
  }
  if (types_.Contains(a, Kind::kState) && types_.Contains(b, Kind::kState)) {
    found_.compares_states = true;
  }
}

void Lowering::CheckOrdered(const Type& type) {
  const bool has_states = types_.Contains(type, Kind::kState);
  found_.compares_states = found_.compares_states || has_states;
  const auto is_set = [](const Field& field) { return field.type.leaf == Datum::Kind::kSet; };
  if (types_.Contains(type, Kind::kSet) ||
      (has_states && std::ranges::any_of(program_->fields, is_set))) {
    Fail(fmt::format("{} cannot be put in order, because sets cannot; use sorted(members)",
                     types_.Name(type)));
  }
  for (const Kind kind : {Kind::kOutcome, Kind::kRange, Kind::kMove, Kind::kMixed}) {
    if (types_.Contains(type, kind))
      Fail(fmt::format("{} cannot be put in order", types_.Name(type)));
  }
}

}  // namespace zermelo::rules
