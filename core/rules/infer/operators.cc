#include "core/rules/infer/operators.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <iterator>
#include <span>

#include "core/rules/infer/calls.h"
#include "core/rules/infer/collections.h"
#include "core/rules/infer/expressions.h"
#include "core/rules/infer/values.h"

namespace zermelo::rules::infer {
namespace {

bool IsListOrTuple(const Value& value) {
  return value.kind() == Kind::kList || value.kind() == Kind::kTuple;
}

bool IsSequence(const Value& value) { return IsListOrTuple(value) || value.kind() == Kind::kText; }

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

std::string_view Advice(std::string_view operation, const Value& a, const Value& b) {
  const auto either = [&](Kind kind) { return a.kind() == kind || b.kind() == kind; };
  if (either(Kind::kText)) return "; write an f-string, or convert with str(...) or int(...)";
  if (either(Kind::kSet)) return "; write s | {x} to add a member and s - {x} to remove one";
  if (either(Kind::kOutcome)) return "; outcomes are not numbers: write WIN if ... else LOSS";
  if (either(Kind::kRange)) return "; convert the range with list(...)";
  if (!either(Kind::kList)) return "";
  return operation == "+" ? "; write items + [x] to add an item"
                          : "; work on each item in a comprehension";
}

Value Arithmetic(Checker& c, const std::string& operation, const Value& a, const Value& b) {
  if (operation == "**") return Run(c, {Kind::kInt}, Routine::kPower, {a, b});
  const bool is_logical = (operation == "&" || operation == "|" || operation == "^") &&
                          a.kind() == Kind::kBool && b.kind() == Kind::kBool;
  return Add(c, {Operation::kArithmetic, {is_logical ? Kind::kBool : Kind::kInt}, 0, operation},
             {a, b});
}

// Tuples whose items share a type give one of no fixed length, so that a loop can grow it.
Value Concatenate(Checker& c, const Value& a, const Value& b) {
  if (a.kind() == Kind::kTuple && b.kind() == Kind::kTuple) {
    std::vector<Type> types = *a.type.members;
    types.insert(types.end(), b.type.members->begin(), b.type.members->end());
    if (!AreAlike(c.types, types)) {
      Values members = Members(c, a);
      std::ranges::copy(Members(c, b), std::back_inserter(members));
      return Tuple(c, members);
    }
  }
  const Value left = AsList(c, a);
  const Value right = AsList(c, b);
  return Run(c, NewListType(c, std::array{left.type.item->type(), right.type.item->type()}),
             Routine::kConcat, {left, right});
}

}  // namespace

Value CheckUnary(Checker& c, const Node& node) {
  Value value = Expect(c, Kind::kInt, Check(c, node[0]), "this operand");
  if (value.is_never()) return value;
  if (node.text == "+") return View(c, value, {Kind::kInt});
  if (node.text == "-" && value.constant) return Int(c, -*value.constant);
  return Arithmetic(c, "-", Int(c, node.text == "-" ? 0 : -1), value);
}

Value Binary(Checker& c, const std::string& operation, const Value& left, const Value& right) {
  const Value a = Unwrap(c, left);
  const Value b = Unwrap(c, right);
  if (a.is_never() || b.is_never()) return Never(c);
  if (a.type.is_int() && b.type.is_int()) return Arithmetic(c, operation, a, b);
  if (const auto routine = SetRoutine(operation);
      routine && a.kind() == Kind::kSet && b.kind() == Kind::kSet) {
    return Run(c, a.type, *routine, {a, b});
  }
  if (operation == "+" && a.kind() == Kind::kText && b.kind() == Kind::kText) {
    return Run(c, a.type, Routine::kConcat, {a, b});
  }
  if (operation == "+" && IsListOrTuple(a) && IsListOrTuple(b)) return Concatenate(c, a, b);
  if (operation == "*" && a.type.is_int() && IsSequence(b)) return Binary(c, operation, b, a);
  if (operation == "*" && IsSequence(a) && b.type.is_int()) {
    if (a.kind() == Kind::kText) return Run(c, a.type, Routine::kRepeat, {a, b});
    const Value list = AsList(c, a);
    const Type item = list.type.item->type();
    return Run(c, NewListType(c, {&item, 1}), Routine::kRepeat, {list, b});
  }
  c.Fail(fmt::format("'{}' cannot combine {} and {}{}", operation, c.NameOf(a), c.NameOf(b),
                     Advice(operation, a, b)));
}

Value Index(Checker& c, const Value& container, const Value& position) {
  const Value whole = Unwrap(c, container);
  const Value index = Expect(c, Kind::kInt, position, "an index");
  if (whole.is_never() || index.is_never()) return Never(c);
  if (whole.kind() == Kind::kRange) {
    Values arguments = Members(c, whole);
    arguments.push_back(index);
    return Run(c, {Kind::kInt}, Routine::kRangeItem, arguments);
  }
  if (whole.kind() == Kind::kText) {
    return Run(c, whole.type, Routine::kChr,
               {Add(c, {Operation::kItem, {Kind::kInt}}, {whole, index})});
  }
  if (!IsListOrTuple(whole)) {
    if (whole.kind() == Kind::kState) c.Fail("a State cannot be indexed; name the field: s.field");
    c.Fail(fmt::format("{} cannot be indexed{}", c.NameOf(whole),
                       whole.kind() == Kind::kSet ? "; write sorted(members)[i]" : ""));
  }
  if (whole.kind() == Kind::kTuple && index.constant) {
    const int64_t size = std::ssize(*whole.type.members);
    const int64_t at = *index.constant + (*index.constant < 0 ? size : 0);
    if (at >= 0 && at < size) return Member(c, whole, at);
    if (!AreAlike(c.types, *whole.type.members)) {
      c.Fail(fmt::format("the index {} is out of range for {}", *index.constant, c.NameOf(whole)));
    }
  }
  return ItemOf(c, AsList(c, whole), index);
}

Value CheckSlice(Checker& c, const Node& node) {
  Values arguments = {Unwrap(c, Check(c, node[0]))};
  for (size_t i = 1; i <= 3; ++i) {
    const Value& end = arguments.emplace_back(node[i].absent() ? None(c) : Check(c, node[i]));
    if (!end.type.is_int() && end.kind() != Kind::kNever)
      Expect(c, Kind::kInt, end, "a slice's end");
  }
  if (std::ranges::any_of(arguments, &Value::is_never)) return Never(c);
  Value& whole = arguments[0];
  if (whole.kind() == Kind::kRange) return CallPrelude(c, "_slice_range", arguments);
  if (whole.kind() == Kind::kText) return Run(c, whole.type, Routine::kSlice, arguments);
  if (!IsListOrTuple(whole)) c.Fail(fmt::format("{} cannot be sliced", c.NameOf(whole)));
  const auto is_known = [&](size_t i) { return node[i].absent() || arguments[i].constant; };
  if (whole.kind() == Kind::kTuple && !AreAlike(c.types, *whole.type.members) && is_known(1) &&
      is_known(2) && node[3].absent()) {
    const Values members = Members(c, whole);
    const int64_t size = std::ssize(members);
    const auto member_at = [&](int64_t at) {
      return members.begin() + std::clamp<int64_t>(at < 0 ? at + size : at, 0, size);
    };
    const auto first = member_at(arguments[1].constant.value_or(0));
    return Tuple(c, {first, std::max(first, member_at(arguments[2].constant.value_or(size)))});
  }
  whole = AsList(c, whole);
  const Type item = whole.type.item->type();
  return Run(c, NewListType(c, {&item, 1}), Routine::kSlice, arguments);
}

}  // namespace zermelo::rules::infer
