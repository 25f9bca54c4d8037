#include "core/rules/infer/values.h"

#include <fmt/core.h>
#include <gmpxx.h>

#include <bit>
#include <utility>

#include "core/rules/infer/collections.h"
#include "core/rules/infer/dynamic.h"
#include "core/rules/infer/field_shapes.h"

namespace zermelo::rules::infer {
namespace {

Value Literal(Checker& c, Term term) {
  const Term& made = c.NewTerm(std::move(term));
  return {made.type, &made};
}

// `plain`, with what is known of a value that it equals.
Value Like(Value plain, const Value& known) {
  plain.constant = known.constant;
  plain.members = known.members;
  return plain;
}

}  // namespace

Value Add(Checker& c, Term term, const Values& operands) {
  for (const Value& operand : operands) term.operands.push_back(Solid(c, operand).term);
  return c.Append(c.NewTerm(std::move(term)));
}

Value Run(Checker& c, const Type& type, Routine routine, const Values& arguments) {
  return Add(c, {Operation::kRoutine, type, static_cast<int64_t>(routine)}, arguments);
}

void Refuse(Checker& c, const Value& value, const Value& constant, std::string message) {
  Add(c, {.operation = Operation::kFailIfSame, .text = std::move(message)}, {value, constant});
}

Value Constant(Checker& c, Word word, const Type& type) {
  return Literal(c, {Operation::kConstant, type, static_cast<int64_t>(word)});
}

Value Never(Checker& c) { return Constant(c, Small(0), {}); }

Value None(Checker& c) { return Constant(c, kNone, {Kind::kNever, true}); }

Value Unset(Checker& c) { return Constant(c, kUnset, {}); }

Value Truth(Checker& c, bool truth) { return Constant(c, Bool(truth), {Kind::kBool}); }

Value Int(Checker& c, int64_t number) {
  Value value = Constant(c, Small(number), {Kind::kInt});
  value.constant = number;
  return value;
}

Value HexadecimalInt(Checker& c, const std::string& digits) {
  c.types.Step(0, digits.size());
  const mpz_class number(digits, 16);
  if (number.fits_slong_p() && FitsSmall(number.get_si())) return Int(c, number.get_si());
  return Literal(c, {Operation::kBigInt, {Kind::kInt}, 0, digits});
}

Value Text(Checker& c, std::string text) {
  c.types.Step(0, text.size() / 4);
  return Literal(c, {Operation::kText, {Kind::kText}, 0, std::move(text)});
}

Value Float(Checker& c, double number) {
  return Literal(c, {Operation::kFloat, {Kind::kMixed}, std::bit_cast<int64_t>(number)});
}

Value Name(Checker& c, std::string_view text) {
  return Literal(c, {Operation::kText, {Kind::kMixed}, 0, std::string(text)});
}

Value Given(Checker& c, const Type& type, const Value& known) {
  return Like(Literal(c, {Operation::kGiven, type}), known);
}

Value Record(Checker& c, Kind kind, const Values& members) {
  return Add(c, {Operation::kRecord, {kind}}, members);
}

Value Tuple(Checker& c, Values members) {
  std::vector<Type> types;
  for (Value& member : members) types.push_back((member = Solid(c, member)).type);
  Value tuple = Add(c, {Operation::kRecord, Type::TupleOf(std::move(types))}, members);
  if (c.types.IsTooLarge(tuple.type)) return View(c, Escaped(c, tuple), {Kind::kMixed});
  tuple.members = std::make_shared<const Values>(std::move(members));
  return tuple;
}

Value Member(Checker& c, const Value& whole, size_t index) {
  Type type{Kind::kInt};
  if (whole.kind() == Kind::kTuple) type = (*whole.type.members)[index];
  if (whole.kind() == Kind::kState && index < c.fields.size()) type = FieldType(c, index);
  Value member = Add(c, {Operation::kMember, type, static_cast<int64_t>(index)}, {whole});
  if (!whole.members) return member;
  member.node = (*whole.members)[index].node;
  return Like(member, (*whole.members)[index]);
}

Values Members(Checker& c, const Value& whole) {
  const size_t count = whole.kind() == Kind::kRange ? 3 : whole.type.members->size();
  c.types.Step(0, 6 * count);  // Steps stand for memory too, and a Value is large.
  Values members;
  for (size_t i = 0; i < count; ++i) members.push_back(Member(c, whole, i));
  return members;
}

Value Hold(Checker& c, const Value& value) {
  if (value.is_wanted_as_value != nullptr) return value;
  Value held = Like(Add(c, {Operation::kHold, value.type}, {value}), value);
  held.node = value.node;
  return held;
}

Value View(Checker& c, const Value& value, const Type& type) {
  Value view = Add(c, {Operation::kView, type}, {value});
  view.node = value.node;
  view.constant = value.constant;
  return view;
}

Value Solid(Checker& c, const Value& value) {
  if (value.is_wanted_as_value == nullptr) return value;
  c.types.Raise(*value.is_wanted_as_value);
  return Never(c);
}

Value Drained(Checker& c, const Value& value) {
  return value.is_generator() ? Collect(c, value) : value;
}

Value Unwrap(Checker& c, const Value& value) {
  if (!value.type.optional) return value;
  Refuse(c, value, None(c),
         "a value here is None; test it with 'is None' first, or return a value on every path");
  Type present = value.type;
  present.optional = false;
  return View(c, value, present);
}

Value Expect(Checker& c, Kind kind, const Value& value, std::string_view what) {
  Value present = Unwrap(c, Solid(c, value));
  if (present.is_never() || present.kind() == kind) return present;
  if (kind == Kind::kInt && present.kind() == Kind::kBool)
    return Run(c, {kind}, Routine::kBoolToInt, {present});
  Routine check = Routine::kAsInt;
  if (kind == Kind::kText) check = Routine::kAsText;
  if (kind == Kind::kState) check = Routine::kAsState;
  return Run(c, {kind}, check, {present, Name(c, what)});
}

Type DeclaredType(Checker& c, const DatumType& type, const Node* declaration) {
  if (!type.is_list()) return {ShapeOf(type).kind};
  TypeVariable& list = c.VariableFor(Use::kDeclared, declaration);
  if (list.type().is_never()) {
    Type whole = {ShapeOf({type.leaf()}).kind};

    for (int i = 0; i < type.list_depth(); ++i) {
      TypeVariable& item = c.types.NewVariable();
      item.own_type = whole;
      whole = Type::ListOf(item);
    }
    list.own_type = whole;
  }
  return list.type();
}

Type FieldType(Checker& c, size_t index) {
  if (c.fields[index].is_general) return TypeOfGeneralField(c, index);
  return DeclaredType(c, c.fields[index].type, c.file.fields[index].statement);
}

Value Written(Checker& c, const Value& value, bool as_repr) {
  if (value.kind() == Kind::kText && !value.type.optional && !as_repr) return value;
  return Run(c, {Kind::kText}, Routine::kStr, {Exposed(c, value), Truth(c, as_repr)});
}

}  // namespace zermelo::rules::infer
