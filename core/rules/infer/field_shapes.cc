#include "core/rules/infer/field_shapes.h"

#include <algorithm>

#include "core/rules/infer/collections.h"
#include "core/rules/infer/dynamic.h"
#include "core/rules/infer/values.h"

namespace zermelo::rules::infer {
namespace {

bool IsIntShape(const Shape& shape) { return Type{shape.kind}.is_int(); }

// Returns whether `shape` has widened.
bool JoinShape(Shape& shape, const Shape& other) {
  if (shape.kind == Kind::kList && other.kind == Kind::kList) {
    return JoinShape(shape.items[0], other.items[0]);
  }
  if (other.kind == Kind::kNever || other.kind == shape.kind) return false;
  const Kind before = shape.kind;
  if (before == Kind::kNever) {
    shape = other;
  } else {
    shape = {IsIntShape(shape) && IsIntShape(other) ? Kind::kIntOrBool : Kind::kMixed};
  }
  return shape.kind != before;
}

// Of a value that is inside a field.
Shape InnerShapeOf(Checker& c, const Type& type) {
  c.types.Step();
  if (type.optional) return {Kind::kMixed};
  if (type.is_never() || type.is_int() || type.kind == Kind::kText) return {type.kind};
  if (type.kind == Kind::kList) return {Kind::kList, false, {InnerShapeOf(c, type.item->type())}};
  if (type.kind != Kind::kTuple) return {Kind::kMixed};
  Shape item;
  for (const Type& member : *type.members) JoinShape(item, InnerShapeOf(c, member));
  return {Kind::kList, false, {item}};
}

void WidenShape(Checker& c, size_t index, const Shape& shape) {
  if (JoinShape(c.fields[index].shape, shape)) c.types.NoteChange();
}

void WidenShapeTo(Checker& c, size_t index, const Type& type) {
  const Shape shape = InnerShapeOf(c, type);
  const bool is_list = shape.kind == Kind::kList || shape.kind == Kind::kNever;
  WidenShape(c, index, is_list ? shape : Shape{Kind::kMixed});
}

// Returns whether it had a part of which nothing was known.
bool FillUnknownShape(Shape& shape) {
  if (shape.kind == Kind::kList) return FillUnknownShape(shape.items[0]);
  if (shape.kind != Kind::kNever) return false;
  shape.kind = Kind::kMixed;
  return true;
}

// Widens the variable to cover the shape.
void CoverShape(Checker& c, TypeVariable& variable, const Shape& shape) {
  if (shape.kind != Kind::kList) {
    c.types.Widen(variable, {shape.kind});
    return;
  }
  if (variable.type().kind != Kind::kList && !variable.type().is_any()) {
    c.types.Widen(variable, Type::ListOf(c.types.NewVariable()));
  }
  if (const Type list = variable.type(); list.kind == Kind::kList) {
    CoverShape(c, *list.item, shape.items[0]);
  }
}

TypeVariable& SharedTypeOfField(Checker& c, size_t index) {
  TypeVariable*& variable = c.shared_field_types[index];
  if (variable == nullptr) variable = &c.types.NewVariable();
  return *variable;
}

// A typed set has no class, so that of a start value is read from how it is written.
std::optional<Class> ClassOfSetAsWritten(const Checker& c, const Node& set) {
  if (set.kind == Syntax::kSet || set.kind == Syntax::kSetOf) return Class::kSet;
  if (set.kind == Syntax::kBinary) return ClassOfSetAsWritten(c, set[0]);
  const Binding* callee = set.kind == Syntax::kCall ? c.BindingOf(set[0]) : nullptr;
  if (callee == nullptr || callee->scope != Scope::kBuiltin) return std::nullopt;
  if (callee->name == "frozenset") return Class::kFrozenSet;
  return callee->name == "set" ? std::optional(Class::kSet) : std::nullopt;
}

bool IsTypedSet(const Value& value) { return value.kind() == Kind::kSet && !value.type.optional; }

// Whether a setting may well be None.
bool AnnotationAllowsNone(const Node* annotation) {
  bool allows = false;
  if (annotation == nullptr) return false;
  Walk(*annotation, [&](const Node& node) {
    allows = allows || node.text == "None" || node.text == "Optional" || node.text == "Any";
  });
  return allows;
}

}  // namespace

Value NoteStartOfField(Checker& c, size_t index, const Value& start) {
  const FieldSyntax& syntax = c.file.fields[index];
  if (AnnotationAllowsNone(syntax.annotation)) WidenShape(c, index, {Kind::kMixed});
  const std::optional<Class> type =
      IsTypedSet(start) ? ClassOfSetAsWritten(c, *syntax.start) : std::nullopt;
  if (!type) {
    WidenShapeTo(c, index, start.type);
    return Exposed(c, start);
  }
  WidenShape(c, index, {Kind::kSet});
  return Run(c, {Kind::kMixed}, Routine::kNewSet,
             {start, Constant(c, WordOf(*type), {Kind::kMixed})});
}

// A set is packed in the class of the start value, so it need not be an object.
Value NoteMoveOfField(Checker& c, size_t index, const Value& value) {
  Value solid = Solid(c, value);
  if (IsTypedSet(solid) && c.fields[index].shape.kind == Kind::kSet) return solid;
  WidenShapeTo(c, index, solid.type);
  return Exposed(c, solid);
}

Value NoteStateField(Checker& c, size_t index, const Value& value) {
  c.types.Raise(c.makes_states);
  Value solid = Exposed(c, value);
  WidenShapeTo(c, index, solid.type);
  TypeOfGeneralField(c, index);
  c.types.Widen(SharedTypeOfField(c, index), solid.type);
  return solid;
}

void ForgetShapes(Checker& c) {
  for (size_t i = 0; i < c.fields.size(); ++i) WidenShape(c, i, {Kind::kMixed});
}

void SettleShapes(Checker& c) {
  if (c.types.states_escape()) ForgetShapes(c);
  if (c.types.has_changed()) return;
  for (Field& field : c.fields) {
    if (FillUnknownShape(field.shape) && field.is_general) c.types.NoteChange();
  }
}

Type TypeOfGeneralField(Checker& c, size_t index) {
  if (c.formula != nullptr || c.file.fields[index].start == nullptr) {
    WidenShape(c, index, {Kind::kMixed});
  }
  TypeVariable& variable = c.makes_states
                               ? SharedTypeOfField(c, index)
                               : c.VariableFor(Use::kField, c.file.fields[index].statement);
  if (c.makes_states) WidenShapeTo(c, index, variable.type());
  const Shape& shape = c.fields[index].shape;
  CoverShape(c, variable, shape.kind == Kind::kSet ? Shape{Kind::kMixed} : shape);
  return variable.type();
}

Value ReadGeneralField(Checker& c, size_t index, const Value& member) {
  if (c.fields[index].shape.kind != Kind::kSet) return member;
  const Type type = NewSetType(c);
  return type.is_any() ? member : Run(c, type, Routine::kToIntSet, {member, None(c)});
}

bool IsListField(const Checker& c, const Node& node) {
  const auto field = std::ranges::find(c.fields, node.text, &Field::name);
  return node.kind == Syntax::kAttribute && (field == c.fields.end() || !field->is_general);
}

}  // namespace zermelo::rules::infer
