#include "core/rules/infer/conditions.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/rules/infer/calls.h"
#include "core/rules/infer/collections.h"
#include "core/rules/infer/dynamic.h"
#include "core/rules/infer/expressions.h"
#include "core/rules/infer/inputs.h"
#include "core/rules/infer/operators.h"
#include "core/rules/infer/slips.h"
#include "core/rules/infer/values.h"
#include "core/rules/ir/operator.h"

namespace zermelo::rules::infer {
namespace {

Value Combine(Checker& c, Operation operation, std::vector<Block> tests) {
  return {{Kind::kBool},
          &c.NewTerm({.operation = operation, .type = {Kind::kBool}, .blocks = std::move(tests)})};
}

// Gives something that is true if it does.
Value Contains(Checker& c, const Value& container, const Value& item) {
  const Value whole = Unwrap(c, container);
  if (whole.is_never() || item.is_never()) return Never(c);
  if (whole.is_generator()) return CallPrelude(c, "_has", {whole, item});
  const bool is_int = item.kind() == Kind::kInt && !item.type.optional;
  if (whole.kind() == Kind::kSet && is_int)
    return Run(c, {Kind::kBool}, Routine::kSetContains, {whole, item});
  if (whole.kind() == Kind::kRange && is_int) {
    Values arguments = Members(c, whole);
    arguments.push_back(item);
    return Run(c, {Kind::kBool}, Routine::kRangeContains, arguments);
  }
  if (whole.kind() == Kind::kList && is_int && whole.type.item->type().kind == Kind::kInt)
    return Run(c, {Kind::kBool}, Routine::kHas, {whole, item});
  if (whole.kind() == Kind::kList || whole.kind() == Kind::kTuple || whole.kind() == Kind::kText) {
    return Binary(c, "+", Search(c, whole, item, /*counts=*/false), Int(c, 1));
  }
  return Run(c, {Kind::kBool}, Routine::kContains, {whole, item});
}

// Whether `not a < b` is `b <= a`.
bool IsTotallyOrdered(Checker& c, const Type& type) {
  const auto is_partial = [](const Field& field) {
    return field.is_general || field.type.kind == Datum::Kind::kSet;
  };
  return !c.types.Contains(type, Kind::kMixed) && !c.types.Contains(type, Kind::kSet) &&
         !(c.types.Contains(type, Kind::kState) && std::ranges::any_of(c.fields, is_partial));
}

Value Order(Checker& c, const std::string& relation, const Value& left, const Value& right) {
  Value a = Unwrap(c, left);
  Value b = Unwrap(c, right);
  if (a.is_never() || b.is_never()) return Never(c);
  CheckComparable(c, a.type, b.type);
  const bool are_sets = a.kind() == Kind::kSet && b.kind() == Kind::kSet;
  if (a.type.is_int() && b.type.is_int()) {
    a = Expect(c, Kind::kInt, a, "");
    b = Expect(c, Kind::kInt, b, "");
  } else if (!are_sets && (a.kind() != b.kind() || !IsTotallyOrdered(c, a.type) ||
                           !IsTotallyOrdered(c, b.type))) {
    const auto number = std::ranges::find(kRelationSymbols, relation) - kRelationSymbols.begin();
    return Run(c, {Kind::kBool}, Routine::kRelate, {Int(c, number), a, b});
  }
  if (relation[0] == '>') std::swap(a, b);
  const bool is_strict = relation.size() == 1;
  if (!are_sets) return Compare(c, is_strict ? "<" : "<=", a, b);
  std::vector<Block> tests;
  if (is_strict) tests.push_back(AsTest(Compare(c, "!=", a, b)));
  tests.push_back(
      c.NestedValue([&] { return Not(c, Run(c, a.type, Routine::kDifference, {a, b})); }));
  return Combine(c, Operation::kAll, std::move(tests));
}

// The code of a string that is known to be one character.
std::optional<Value> KnownCode(Checker& c, const Value& text) {
  const Term& term = *text.term;
  if (term.operation == Operation::kText && term.text.size() == 1) return Int(c, term.text[0]);
  if (term.operation != Operation::kRoutine ||
      term.number != static_cast<int64_t>(Routine::kCharacter)) {
    return std::nullopt;
  }
  return Value{{Kind::kInt}, term.operands[0]};
}

Value CompareTexts(Checker& c, const char* equality, const Value& a, const Value& b) {
  const std::optional<Value> left = KnownCode(c, a);
  const std::optional<Value> right = KnownCode(c, b);
  if (!left && !right) return Compare(c, equality, a, b);
  const auto code_of = [&](const Value& text) {
    return Run(c, {Kind::kInt}, Routine::kOnlyCode, {text});
  };
  const Value first = left ? *left : code_of(a);
  return Compare(c, equality, first, right ? *right : code_of(b));
}

// Whether the class of either may have __eq__ or __ne__.
bool MayHaveOwnEquality(const Checker& c, const Value& a, const Value& b) {
  const auto may_be_instance = [](const Value& value) {
    return value.type.is_any() || value.kind() == Kind::kState;
  };
  return c.file.defines_equality && (may_be_instance(a) || may_be_instance(b));
}

Value Relate(Checker& c, const std::string& relation, const Value& a, const Value& b) {
  MeetInstances(c, a, b);
  MeetInstances(c, b, a);
  if (relation == "in") return Contains(c, b, a);
  if (relation.ends_with("in")) return Not(c, Contains(c, b, a));
  if (relation[0] == '<' || relation[0] == '>') return Order(c, relation, a, b);
  const char* equality = relation == "==" || relation == "is" ? "==" : "!=";
  if (relation.starts_with("is") && !a.type.is_none() && !b.type.is_none()) {
    const Value same = Run(c, {Kind::kBool}, Routine::kSame, {Exposed(c, a), Exposed(c, b)});
    return relation == "is" ? same : Not(c, same);
  }
  CheckComparable(c, a.type, b.type);
  if (!relation.starts_with("is") && MayHaveOwnEquality(c, a, b))
    return Run(c, {Kind::kBool}, Routine::kEqualityOperator, {a, b, Truth(c, relation == "!=")});
  if (a.type.is_int() && b.type.is_int() && a.kind() != b.kind() && !a.type.optional &&
      !b.type.optional) {
    const Value left = Expect(c, Kind::kInt, a, "");
    return Compare(c, equality, left, Expect(c, Kind::kInt, b, ""));
  }
  if (a.kind() == Kind::kText && b.kind() == Kind::kText && !a.type.optional && !b.type.optional)
    return CompareTexts(c, equality, a, b);
  return Compare(c, equality, a, b);
}

// `a < b < c` is `a < b and b < c`, with b worked out once.
Value Chain(Checker& c, const Node& node) {
  const auto side = [&](size_t i) -> const Node& { return i == 0 ? node[0] : node[i][0]; };
  bool has_time = false;
  for (size_t i = 0; i < node.children.size(); ++i) has_time = has_time || IsMillionths(c, side(i));
  Value left = has_time ? InMillionths(c, node[0]) : Check(c, node[0]);
  const auto link = [&](size_t i) {
    const Node& relation = node[i];
    const Visit visit(c, relation);
    CheckComparedNames(c, side(i - 1), relation.text, side(i));
    Value right = has_time ? InMillionths(c, side(i)) : CheckLazy(c, side(i));
    if (i + 1 < node.children.size() || !relation.text.ends_with("in")) right = Solid(c, right);
    CheckSequenceKinds(c, left, relation.text, right);
    return Relate(c, relation.text, std::exchange(left, right), right);
  };
  if (node.children.size() == 2) return link(1);
  std::vector<Block> links;
  for (size_t i = 1; i < node.children.size(); ++i) {
    links.push_back(c.NestedValue([&] { return link(i); }));
  }
  return Combine(c, Operation::kAll, std::move(links));
}

}  // namespace

Block CheckTest(Checker& c, const Node& node) {
  const Visit visit(c, node);
  return c.NestedValue([&] {
    if (node.kind == Syntax::kCompare) return Chain(c, node);
    if (node.kind == Syntax::kNot || node.kind == Syntax::kLogic) {
      if (node.kind == Syntax::kLogic) CheckSidesAreTests(c, node);
      std::vector<Block> tests;
      tests.reserve(node.children.size());
      for (const Node& side : node.children) tests.push_back(CheckTest(c, side));
      const Operation logic = node.text == "or" ? Operation::kAny : Operation::kAll;
      return Combine(c, node.kind == Syntax::kNot ? Operation::kNot : logic, std::move(tests));
    }
    Value value = CheckLazy(c, node);
    if (value.is_generator())
      c.Fail("a generator is always true; write any(...), or make it a list");
    CheckTruthVaries(c, value);
    return value;
  });
}

Block AsTest(const Value& value) { return {.result = value.term}; }

Value Compare(Checker& c, std::string relation, const Value& a, const Value& b) {
  return {
      {Kind::kBool},
      &c.NewTerm({Operation::kCompare, {Kind::kBool}, 0, std::move(relation), {a.term, b.term}})};
}

Value CompareAsItems(Checker& c, const Value& a, const Value& b) {
  const bool may_be_one_nan = a.type.is_any() && b.type.is_any();
  if (!may_be_one_nan && !MayHaveOwnEquality(c, a, b))
    return TruthOf(c, c.NestedValue([&] { return Relate(c, "==", a, b); }));
  MeetInstances(c, a, b);
  MeetInstances(c, b, a);
  return Run(c, {Kind::kBool}, Routine::kEqualAsItems, {a, b});
}

Value Not(Checker& c, const Value& value) { return Combine(c, Operation::kNot, {AsTest(value)}); }

Value TruthOf(Checker& c, Block test) {
  Term term{Operation::kTruth, {Kind::kBool}};
  term.blocks.push_back(std::move(test));
  return Add(c, std::move(term));
}

void Assert(Checker& c, Block test, Reason reason, absl::FunctionRef<Value()> message,
            std::string exception) {
  Term term{.operation = Operation::kAssert,
            .number = static_cast<int64_t>(reason),
            .text = std::move(exception)};
  term.blocks.push_back(std::move(test));
  term.blocks.push_back(c.NestedValue(message));
  Add(c, std::move(term));
}

std::optional<bool> KnownTruth(Checker& c, const Node& test) {
  if (!c.frame().is_builtin) return std::nullopt;
  if (test.kind == Syntax::kCall && test[0].IsName("_is_int"))
    return CheckLazy(c, test[1]).type.is_int();
  const bool is_none_test = test.kind == Syntax::kCompare && test[0].kind == Syntax::kName &&
                            test[1].text.starts_with("is") && test[1][0].text == "None";
  if (test.kind != Syntax::kName && !is_none_test) return std::nullopt;
  const Value value = CheckLazy(c, is_none_test ? test[0] : test);
  const Type& type = value.type;
  if (is_none_test && value.call != nullptr) return test[1].text != "is";
  if (!is_none_test)
    return type.members && !type.optional ? std::optional(!type.members->empty()) : std::nullopt;
  if (type.is_any() || (type.optional && !type.is_none())) return std::nullopt;
  return type.is_none() == (test[1].text == "is");
}

}  // namespace zermelo::rules::infer
