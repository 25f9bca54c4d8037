// Lowers arithmetic, indexing and slicing.

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "core/rules/check/lowering.h"

namespace zermelo::rules {
namespace {

bool IsListOrTuple(const Operand& value) {
  return value.kind() == Kind::kList || value.kind() == Kind::kTuple;
}

bool IsSequence(const Operand& value) {
  return IsListOrTuple(value) || value.kind() == Kind::kText;
}

bool AreAlike(Types& types, std::span<const Type> members) {
  return std::ranges::all_of(members, [&](const Type& member) {
    return types.Agree(member, members.front()) && types.Agree(member, members.back());
  });
}

std::optional<Routine> SetRoutine(std::string_view operation) {
  if (operation == "|") return Routine::kUnion;
  if (operation == "&") return Routine::kIntersection;
  if (operation == "-") return Routine::kDifference;
  if (operation == "^") return Routine::kSymmetricDifference;
  return std::nullopt;
}

std::string_view Advice(std::string_view operation, const Operand& a, const Operand& b) {
  const auto either = [&](Kind kind) { return a.kind() == kind || b.kind() == kind; };
  if (either(Kind::kText)) return "; write an f-string, or convert with str(...) or int(...)";
  if (either(Kind::kSet)) return "; write s | {x} to add a member and s - {x} to remove one";
  if (either(Kind::kOutcome)) return "; outcomes are not numbers: write WIN if ... else LOSS";
  if (either(Kind::kRange)) return "; convert the range with list(...)";
  if (!either(Kind::kList)) return "";
  return operation == "+" ? "; write items + [x] to add an item"
                          : "; work on each item in a comprehension";
}

}  // namespace

Operand Lowering::Unary(const Node& node) {
  Operand value = Expect(Kind::kInt, Value(node[0]), "this operand");
  if (value.is_never()) return value;
  if (node.text == "+") {
    value.type.kind = Kind::kInt;
    return value;
  }
  if (node.text == "-" && value.constant) return Int(-*value.constant);
  return Produce({Kind::kInt}, Op::kSubtract, Int(node.text == "-" ? 0 : -1).reg, value.reg);
}

Operand Lowering::Binary(const std::string& operation, const Operand& left, const Operand& right) {
  const Operand a = Unwrap(left);
  const Operand b = Unwrap(right);
  if (a.is_never() || b.is_never()) return Never();
  if (a.type.is_int() && b.type.is_int()) return Arithmetic(operation, a, b);
  if (const auto routine = SetRoutine(operation);
      routine && a.kind() == Kind::kSet && b.kind() == Kind::kSet) {
    return Run(a.type, *routine, {a, b});
  }
  if (operation == "+" && a.kind() == Kind::kText && b.kind() == Kind::kText) {
    return Run(a.type, Routine::kConcat, {a, b});
  }
  if (operation == "+" && IsListOrTuple(a) && IsListOrTuple(b)) return Concatenate(a, b);
  if (operation == "*" && a.type.is_int() && IsSequence(b)) return Binary(operation, b, a);
  if (operation == "*" && IsSequence(a) && b.type.is_int()) {
    if (a.kind() == Kind::kText) return Run(a.type, Routine::kRepeat, {a, b});
    const Operand list = AsList(a);
    const Type item = list.type.item->type();
    return Run(NewList({&item, 1}), Routine::kRepeat, {list, b});
  }
  Fail(fmt::format("'{}' cannot combine {} and {}{}", operation, NameOf(a), NameOf(b),
                   Advice(operation, a, b)));
}

Operand Lowering::Arithmetic(const std::string& operation, const Operand& a, const Operand& b) {
  constexpr auto kOps = std::to_array<std::pair<std::string_view, Op>>({{"+", Op::kAdd},
                                                                        {"-", Op::kSubtract},
                                                                        {"*", Op::kMultiply},
                                                                        {"//", Op::kDivide},
                                                                        {"%", Op::kModulo},
                                                                        {"&", Op::kAnd},
                                                                        {"|", Op::kOr},
                                                                        {"^", Op::kXor},
                                                                        {"<<", Op::kShiftLeft},
                                                                        {">>", Op::kShiftRight}});
  for (const auto& [symbol, op] : kOps) {
    if (symbol != operation) continue;
    const bool is_logical =
        op >= Op::kAnd && op <= Op::kXor && a.kind() == Kind::kBool && b.kind() == Kind::kBool;
    return Produce({is_logical ? Kind::kBool : Kind::kInt}, op, a.reg, b.reg);
  }
  return Run({Kind::kInt}, Routine::kPower, {a, b});
}

// Tuples whose items share a type give one of no fixed length, so that a loop can grow it.
Operand Lowering::Concatenate(const Operand& a, const Operand& b) {
  if (a.kind() == Kind::kTuple && b.kind() == Kind::kTuple) {
    std::vector<Type> types = *a.type.members;
    types.insert(types.end(), b.type.members->begin(), b.type.members->end());
    if (!AreAlike(types_, types)) {
      Operands members = Members(a);
      std::ranges::copy(Members(b), std::back_inserter(members));
      return Tuple(members);
    }
  }
  const Operand left = AsList(a);
  const Operand right = AsList(b);
  return Run(NewList(std::array{left.type.item->type(), right.type.item->type()}), Routine::kConcat,
             {left, right});
}

Operand Lowering::Index(const Operand& container, const Operand& position) {
  const Operand whole = Unwrap(container);
  const Operand index = Expect(Kind::kInt, position, "an index");
  if (whole.is_never() || index.is_never()) return Never();
  if (whole.kind() == Kind::kRange) {
    Operands arguments = Members(whole);
    arguments.push_back(index);
    return Run({Kind::kInt}, Routine::kRangeItem, arguments);
  }
  if (whole.kind() == Kind::kText) {
    return Run(whole.type, Routine::kChr, {Produce({Kind::kInt}, Op::kItem, whole.reg, index.reg)});
  }
  if (!IsListOrTuple(whole)) {
    if (whole.kind() == Kind::kState) Fail("a State cannot be indexed; name the field: s.field");
    Fail(fmt::format("{} cannot be indexed{}", NameOf(whole),
                     whole.kind() == Kind::kSet ? "; write sorted(members)[i]" : ""));
  }
  if (whole.kind() == Kind::kTuple && index.constant) {
    const int64_t size = std::ssize(*whole.type.members);
    const int64_t at = *index.constant + (*index.constant < 0 ? size : 0);
    if (at >= 0 && at < size) return Member(whole, at);
    if (!AreAlike(types_, *whole.type.members)) {
      Fail(fmt::format("the index {} is out of range for {}", *index.constant, NameOf(whole)));
    }
  }
  const Operand list = AsList(whole);
  return Produce(list.type.item->type(), Op::kItem, list.reg, index.reg);
}

Operand Lowering::Slice(const Node& node) {
  Operands arguments = {Unwrap(Value(node[0]))};
  for (size_t i = 1; i <= 3; ++i) {
    const Operand& end = arguments.emplace_back(node[i].absent() ? None() : Value(node[i]));
    if (!end.type.is_int() && end.kind() != Kind::kNever) Expect(Kind::kInt, end, "a slice's end");
  }
  if (std::ranges::any_of(arguments, &Operand::is_never)) return Never();
  Operand& whole = arguments[0];
  if (whole.kind() == Kind::kRange) return CallPrelude("_slice_range", arguments);
  if (whole.kind() == Kind::kText) return Run(whole.type, Routine::kSlice, arguments);
  if (!IsListOrTuple(whole)) Fail(fmt::format("{} cannot be sliced", NameOf(whole)));
  const auto is_known = [&](size_t i) { return node[i].absent() || arguments[i].constant; };
  if (whole.kind() == Kind::kTuple && !AreAlike(types_, *whole.type.members) && is_known(1) &&
      is_known(2) && node[3].absent()) {
    const Operands members = Members(whole);
    const int64_t size = std::ssize(members);
    const auto place = [&](int64_t at) {
      return members.begin() + std::clamp<int64_t>(at < 0 ? at + size : at, 0, size);
    };
    const auto first = place(arguments[1].constant.value_or(0));
    return Tuple({first, std::max(first, place(arguments[2].constant.value_or(size)))});
  }
  whole = AsList(whole);
  const Type item = whole.type.item->type();
  return Run(NewList({&item, 1}), Routine::kSlice, arguments);
}

}  // namespace zermelo::rules
