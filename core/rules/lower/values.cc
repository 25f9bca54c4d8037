// Moves values between registers and objects, and hands moves to the Environment.

#include <algorithm>
#include <array>
#include <bit>
#include <iterator>
#include <utility>

#include "core/rules/lower/function_lowerer.h"

namespace zermelo::rules::lower {

Operand FunctionLowerer::OperandOf(const Term* term) {
  switch (term->operation) {
    case Operation::kConstant: {
      const auto word = static_cast<Word>(term->number);
      Operand operand{term->type, out_.Constant(word, term->type)};
      if (term->type.kind == Kind::kInt) operand.constant = SmallValue(word);
      return operand;
    }
    case Operation::kBigInt:
      return {term->type, out_.BigInt(term->text)};
    case Operation::kText:
      return {term->type, out_.Text(term->text, term->type)};
    case Operation::kFloat:
      return {term->type, out_.Float(std::bit_cast<double>(term->number))};
    default:
      return operands_.at(term);
  }
}

Operands FunctionLowerer::OperandsOf(const Term& term) {
  Operands operands;
  operands.reserve(term.operands.size());
  for (const Term* operand : term.operands) operands.push_back(OperandOf(operand));
  return operands;
}

Operand FunctionLowerer::Produce(const Type& type, Op op, uint32_t b, uint32_t c) {
  Operand result = Temporary(type);
  out_.Emit({.op = op, .a = result.reg, .b = b, .c = c});
  return result;
}

Operand FunctionLowerer::ProduceFromList(const Type& type, Op op, uint32_t b,
                                         const Operands& list) {
  std::vector<Register> registers;
  for (const Operand& operand : list) registers.push_back(Box(operand));
  Operand result = Temporary(type);
  out_.Emit({.op = op, .a = result.reg, .b = b}, registers);
  return result;
}

Operand FunctionLowerer::Run(const Type& type, Routine routine, const Operands& arguments) {
  std::array<Register, 4> given{};
  given.fill(out_.Unset());
  for (size_t i = 0; i < arguments.size(); ++i) given.at(i) = Box(arguments[i]);
  Operand result = Temporary(type);
  out_.Emit({Op::kRoutine, routine, 0, result.reg, given[0], given[1], given[2], given[3]});
  return result;
}

// The value as one Word.
Register FunctionLowerer::Box(const Operand& value) {
  if (!value.members) return value.reg;
  Object::Kind kind = Object::Kind::kTuple;
  if (value.type.kind == Kind::kRange) kind = Object::Kind::kRange;
  if (value.type.kind == Kind::kState) kind = Object::Kind::kState;
  if (value.type.kind == Kind::kMove) kind = Object::Kind::kMove;
  return ProduceFromList(value.type, Op::kNewObject, ObjectForm(kind), *value.members).reg;
}

Operand FunctionLowerer::Member(const Operand& whole, size_t index, const Type& type) {
  if (whole.members) return (*whole.members)[index];
  return Produce(type, Op::kMember, whole.reg, static_cast<uint32_t>(index));
}

// The same value, safe from later assignments.
Operand FunctionLowerer::Hold(const Operand& value) {
  if (value.is_variable) return Produce(value.type, Op::kCopy, value.reg);
  Operand held = value;
  if (value.members) {
    Operands members;
    for (const Operand& member : *value.members) {
      out_.Charge(0);
      members.push_back(Hold(member));
    }
    // Most records have no variable in them, and are shared.
    const auto is_same = [](const Operand& a, const Operand& b) {
      return a.reg == b.reg && a.members == b.members;
    };
    if (!std::ranges::equal(members, *value.members, is_same)) {
      out_.Charge(members.size() * sizeof(Operand));
      held.members = std::make_shared<const Operands>(std::move(members));
    }
  }
  return held;
}

// Only a record that is used as something else changes its form.
Operand FunctionLowerer::View(const Operand& value, const Type& type) {
  return {type, Box(value), value.is_variable, value.constant};
}

// A kMove lists the members that follow the label, and then the label's pieces. In a sum, a kPart
// for each part stands for those members.
void FunctionLowerer::Offer(const Operand& move) {
  const size_t count = info_.traits.splits ? 2 : kFirstFieldInMove + 1 + info_.fields.size();
  const Operand label = Member(move, 0, {Kind::kMixed});
  Operands list;
  for (size_t i = 1; i < count; ++i) list.push_back(Member(move, i, {Kind::kMixed}));
  if (info_.traits.splits) {
    const Operand parts = std::exchange(list, {})[0];
    const auto leave = [&](const Operand& part) { LeavePart(part); };
    if (parts.members) {
      std::ranges::for_each(*parts.members, leave);
    } else {
      EachOfObject(Hold(parts), {Kind::kState}, leave);
    }
  }
  std::ranges::copy(label.members ? *label.members : Operands{label}, std::back_inserter(list));
  ProduceFromList({}, Op::kMove, 0, list);
}

void FunctionLowerer::LeavePart(const Operand& state) {
  if (state.type.kind != Kind::kState) return;  // This cannot be reached.
  Operands members;
  for (const Field& field : info_.fields) {
    members.push_back(Member(state, members.size(),
                             {field.is_general ? Kind::kMixed : ShapeOf(field.type).kind}));
  }
  members.push_back(Member(state, members.size(), {Kind::kInt}));
  ProduceFromList({}, Op::kPart, 0, members);
}

}  // namespace zermelo::rules::lower
