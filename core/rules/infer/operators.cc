#include "core/rules/infer/operators.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <iterator>
#include <span>

#include "core/rules/infer/calls.h"
#include "core/rules/infer/collections.h"
#include "core/rules/infer/conditions.h"
#include "core/rules/infer/dynamic.h"
#include "core/rules/infer/expressions.h"
#include "core/rules/infer/values.h"
#include "core/rules/ir/operator.h"

namespace zermelo::rules::infer {
namespace {

bool IsListOrTuple(const Value& value) {
  return value.kind() == Kind::kList || value.kind() == Kind::kTuple;
}

bool IsSequence(const Value& value) { return IsListOrTuple(value) || value.kind() == Kind::kText; }

// Whether a list of them would lose nothing of their types.
bool AreAlike(Types& types, std::span<const Type> members) {
  const auto kind_of = [](const Type& type) {
    return type.kind == Kind::kTuple ? Kind::kList : type.kind;
  };
  const auto known =
      std::ranges::find_if(members, [](const Type& type) { return type.kind != Kind::kNever; });
  types.Step(0, members.size());
  return std::ranges::all_of(members, [&](const Type& member) {
    return member.kind == Kind::kNever || kind_of(member) == kind_of(*known);
  });
}

std::optional<Routine> SetRoutine(std::string_view operation) {
  if (operation == "|") return Routine::kUnion;
  if (operation == "&") return Routine::kIntersection;
  if (operation == "-") return Routine::kDifference;
  if (operation == "^") return Routine::kSymmetricDifference;
  return std::nullopt;
}

// Whether a class of the file may take over an operation on sets, or stand for ints in one.
bool ClassesMayAffectSets(Checker& c) {
  constexpr auto kMethods = std::to_array<std::string_view>(
      {"__and__", "__rand__", "__sub__", "__rsub__", "__or__", "__xor__"});
  c.types.Step(0, c.file.classes.size());
  return std::ranges::any_of(c.file.classes, [&](const auto& entry) {
    const std::vector<Node>& bases = (*entry.first)[1].children;
    return std::ranges::any_of(bases, [](const Node& base) { return base.text != "NamedTuple"; }) ||
           std::ranges::any_of(entry.second, [&](const ClassMember& member) {
             return std::ranges::count(kMethods, member.name) > 0;
           });
  });
}

// A typed set stays so when it meets a value that is not typed, unless its class would matter.
std::optional<Value> OnSetAndAnything(Checker& c, std::string_view operation, const Value& a,
                                      const Value& b) {
  const bool is_left = a.kind() == Kind::kSet && b.type.is_any();
  const bool is_right = b.kind() == Kind::kSet && a.type.is_any();
  if ((!is_left && !is_right) || ClassesMayAffectSets(c)) return std::nullopt;
  const Values operands = {OperatorOf(c, operation), a, b};
  if (operation == "&" || (operation == "-" && is_left)) {
    const Type made = NewSetType(c);
    if (!made.is_any()) return Run(c, made, Routine::kCombineWithInts, operands);
  }
  if (is_left) return std::nullopt;
  return Run(c, {Kind::kMixed}, Routine::kOperate, operands);
}

Value Arithmetic(Checker& c, std::string_view operation, const Value& a, const Value& b) {
  const Values ints = {Expect(c, Kind::kInt, a, ""), Expect(c, Kind::kInt, b, "")};
  if (operation == "**") return Run(c, {Kind::kInt}, Routine::kPower, ints);
  return Add(c, {Operation::kArithmetic, {Kind::kInt}, *OperatorOf(c, operation).constant}, ints);
}

// It is absent unless the result is sure to be an int or a bool.
std::optional<Value> OnInts(Checker& c, std::string_view operation, const Value& a,
                            const Value& b) {
  const bool is_negated =
      b.constant ? *b.constant < 0 : b.node != nullptr && b.node->kind == Syntax::kUnary;
  if (operation == "/" || (operation == "**" && is_negated)) return std::nullopt;
  const bool is_logical = operation == "&" || operation == "|" || operation == "^";
  if (!is_logical || a.kind() == Kind::kInt || b.kind() == Kind::kInt)
    return Arithmetic(c, operation, a, b);
  if (a.kind() == Kind::kBool && b.kind() == Kind::kBool)
    return TruthOf(c, AsTest(Arithmetic(c, operation, a, b)));
  return Run(c, {Kind::kIntOrBool}, Routine::kOperate, {OperatorOf(c, operation), a, b});
}

Value Repetition(Checker& c, const Value& sequence, const Value& times) {
  const Value count = Expect(c, Kind::kInt, times, "the count of a repetition");
  if (sequence.kind() == Kind::kText)
    return Run(c, sequence.type, Routine::kRepeat, {sequence, count});
  const Value list = AsList(c, sequence);
  const Type item = list.type.item->type();
  return Run(c, NewListType(c, {&item, 1}), Routine::kRepeat, {list, count});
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

// The end of a slice, which is an int or None. `node` is where it is written.
Value PlainBound(Checker& c, const Node& node, const Value& bound) {
  if (bound.kind() == Kind::kInt || bound.kind() == Kind::kNever) return bound;
  const Override<const Node*> own_copy(c.context.node, &node);
  return CallPrelude(c, "_bound", {bound});
}

// Whether both are one name, or the same attribute of one.
bool AreSameName(const Node& a, const Node& b) {
  return a.kind == b.kind && a.text == b.text &&
         (a.kind == Syntax::kName || (a.kind == Syntax::kAttribute && AreSameName(a[0], b[0])));
}

bool HasSyntax(Checker& c, const Node& tree, Syntax kind) {
  bool found = false;
  Walk(tree, [&](const Node& node) {
    c.types.Step();
    found = found || node.kind == kind;
  });
  return found;
}

// Whether it reads `a[:i] + piece + a[j:]`, which is how a string or a tuple gets a new item.
bool IsWrittenAsSplice(Checker& c, const Node& sum) {
  if (sum.text != "+" || sum[0].kind != Syntax::kBinary || sum[0].text != "+") return false;
  const Node& head = sum[0][0];
  const Node& tail = sum[1];
  return head.kind == Syntax::kSlice && tail.kind == Syntax::kSlice && head[1].absent() &&
         !head[2].absent() && head[3].absent() && !tail[1].absent() && tail[2].absent() &&
         tail[3].absent() && AreSameName(head[0], tail[0]) && !HasSyntax(c, sum, Syntax::kNamed);
}

// It is absent, and nothing has been done, unless `a` is typed and cannot change meanwhile.
std::optional<Value> CheckSplice(Checker& c, const Node& sum) {
  const Node& head = sum[0][0];
  const Node& tail = sum[1];
  Value whole;
  const Block read = c.Nested([&] { whole = Check(c, head[0]); });
  const bool is_text = whole.kind() == Kind::kText;
  const bool may_change = !is_text || !c.frame().cells.empty() || c.frame().is_top_level;
  if ((!is_text && whole.kind() != Kind::kList) || whole.type.optional ||
      (may_change && HasSyntax(c, sum, Syntax::kCall))) {
    return std::nullopt;
  }
  for (const Term* term : read.terms) c.Append(*term);
  const Value stop = PlainBound(c, head[2], Check(c, head[2]));
  Value piece = Unwrap(c, Check(c, sum[0][1]));
  const Value start = PlainBound(c, tail[1], Check(c, tail[1]));
  if (stop.is_never() || piece.is_never() || start.is_never()) return Never(c);
  if (is_text && piece.kind() == Kind::kText) {
    return Run(c, whole.type, Routine::kSplice, {whole, stop, piece, start});
  }
  if (!is_text && IsListOrTuple(piece)) {
    piece = AsList(c, piece);
    return Run(c, NewListType(c, std::array{whole.type.item->type(), piece.type.item->type()}),
               Routine::kSplice, {whole, stop, piece, start});
  }
  const Value before = Run(c, whole.type, Routine::kSlice, {whole, None(c), stop, None(c)});
  const Value both = Binary(c, "+", before, piece);
  return Binary(c, "+", both,
                Run(c, whole.type, Routine::kSlice, {whole, start, None(c), None(c)}));
}

}  // namespace

Value OperatorOf(Checker& c, std::string_view symbol) {
  return Int(c, std::ranges::find(kOperatorSymbols, symbol) - kOperatorSymbols.begin());
}

Value CheckUnary(Checker& c, const Node& node) {
  Value value = Unwrap(c, Check(c, node[0]));
  if (value.is_never()) return value;
  if (!value.type.is_int())
    return RunOnAnything(c, Routine::kOperateOnOne, {Int(c, node.text[0]), value});
  if (node.text == "+") return Expect(c, Kind::kInt, value, "");
  if (node.text == "-" && value.constant) return Int(c, -*value.constant);
  return Arithmetic(c, "-", Int(c, node.text == "-" ? 0 : -1), value);
}

Value CheckBinary(Checker& c, const Node& node) {
  if (IsWrittenAsSplice(c, node)) {
    if (const std::optional<Value> spliced = CheckSplice(c, node)) return *spliced;
  }
  const Value left = Check(c, node[0]);
  return Binary(c, node.text, left, Check(c, node[1]));
}

Value Binary(Checker& c, const std::string& operation, const Value& left, const Value& right) {
  if (left.is_never() || right.is_never()) return Never(c);
  if (operation == "%" && left.kind() == Kind::kText) {
    return Run(c, {Kind::kText}, Routine::kOperate,
               {OperatorOf(c, operation), left, Exposed(c, right)});
  }
  const auto on_anything = [&] {
    return RunOnAnything(c, Routine::kOperate, {OperatorOf(c, operation), left, right});
  };
  if (left.type.is_any() && right.type.optional) return on_anything();  // Such as int | None.
  const Value a = Unwrap(c, left);
  const Value b = Unwrap(c, right);
  if (a.is_never() || b.is_never()) return Never(c);
  if (a.type.is_int() && b.type.is_int()) {
    if (const std::optional<Value> number = OnInts(c, operation, a, b)) return *number;
  }
  if (const auto routine = SetRoutine(operation);
      routine && a.kind() == Kind::kSet && b.kind() == Kind::kSet) {
    if (const Type made = NewSetType(c); !made.is_any()) return Run(c, made, *routine, {a, b});
  }
  if (SetRoutine(operation)) {
    if (const std::optional<Value> set = OnSetAndAnything(c, operation, a, b)) return *set;
  }
  if (operation == "+" && a.kind() == Kind::kText && b.kind() == Kind::kText)
    return Run(c, a.type, Routine::kConcat, {a, b});
  if (operation == "+" && IsListOrTuple(a) && IsListOrTuple(b)) return Concatenate(c, a, b);
  if (operation == "*" && IsSequence(a) && (b.type.is_int() || b.type.is_any()))
    return Repetition(c, a, b);
  if (operation == "*" && IsSequence(b) && a.type.is_int()) return Repetition(c, b, a);
  return on_anything();
}

Value Index(Checker& c, const Value& container, const Value& position) {
  const Value whole = Unwrap(c, container);
  if (whole.is_never() || position.is_never()) return Never(c);
  if (!IsSequence(whole) && whole.kind() != Kind::kRange)
    return RunOnAnything(c, Routine::kSubscript, {whole, position});
  const Value index = Expect(c, Kind::kInt, position, "an index");
  if (index.is_never()) return Never(c);
  if (whole.kind() == Kind::kRange) {
    Values arguments = Members(c, whole);
    arguments.push_back(index);
    return Run(c, {Kind::kInt}, Routine::kRangeItem, arguments);
  }
  if (whole.kind() == Kind::kText) {
    return Run(c, whole.type, Routine::kCharacter,
               {Add(c, {Operation::kItem, {Kind::kInt}}, {whole, index})});
  }
  if (whole.kind() == Kind::kTuple && index.constant) {
    const int64_t size = std::ssize(*whole.type.members);
    const int64_t at = *index.constant + (*index.constant < 0 ? size : 0);
    if (at >= 0 && at < size) return Member(c, whole, at);
  }
  return ItemOf(c, AsList(c, whole), index);
}

Values SliceBounds(Checker& c, const Node& node) {
  Values bounds;
  for (size_t i = 1; i <= 3; ++i) bounds.push_back(node[i].absent() ? None(c) : Check(c, node[i]));
  return bounds;
}

Value CheckSlice(Checker& c, const Node& node) {
  Values arguments = {Unwrap(c, Check(c, node[0]))};
  const Values bounds = SliceBounds(c, node);
  if (arguments[0].is_never()) return Never(c);
  if (!IsSequence(arguments[0])) {
    const Type type = arguments[0].kind() == Kind::kRange ? arguments[0].type : Type{Kind::kMixed};
    return Run(c, type, Routine::kSliceOf, {Escaped(c, arguments[0]), Tuple(c, bounds)});
  }
  for (const Value& bound : bounds)
    arguments.push_back(PlainBound(c, node[arguments.size()], bound));
  if (std::ranges::any_of(arguments, &Value::is_never)) return Never(c);
  Value& whole = arguments[0];

  if (whole.kind() == Kind::kText) return Run(c, whole.type, Routine::kSlice, arguments);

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
