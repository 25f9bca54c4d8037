#include "core/rules/infer/fields.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <optional>
#include <span>
#include <utility>

#include "absl/strings/ascii.h"
#include "core/base/text.h"
#include "core/rules/infer/assignments.h"
#include "core/rules/infer/collections.h"
#include "core/rules/infer/dynamic.h"
#include "core/rules/infer/expressions.h"
#include "core/rules/infer/field_shapes.h"
#include "core/rules/infer/names.h"
#include "core/rules/infer/states.h"
#include "core/rules/infer/values.h"
#include "core/rules/limits.h"

namespace zermelo::rules::infer {
namespace {

// A typed field's annotation.
struct Annotation {
  DatumType type;
  const Node* range = nullptr;  // Whether it is one is known only from its type.
  const Node* most_items = nullptr;
};

// What stands in its square brackets.
std::span<const Node> TypeArguments(const Node& type) {
  if (type.kind != Syntax::kIndex) return {};
  return type[1].kind == Syntax::kTuple ? std::span(type[1].children) : std::span(&type[1], 1);
}

// Annotated[int, range(3)] is how a type checker lets one write range(3).
const Node* Unannotated(const Node* type) {
  const std::span<const Node> inside = TypeArguments(*type);
  if (inside.size() < 2 || (*type)[0].text != "Annotated") return type;
  const bool is_range = inside[1].kind == Syntax::kCall && inside[1][0].IsName("range");
  return &inside[is_range ? 1 : 0];
}

bool MayBeRange(const Checker& c, const Node& type) {
  if (type.kind == Syntax::kName)
    return c.file.variables.contains(type.text) && type.text != "State";
  if (type.kind == Syntax::kIndex)
    return MayBeRange(c, type[0]) && !c.file.imports.contains(type[0].text);
  return type.kind == Syntax::kCall;
}

std::optional<Annotation> ReadAnnotation(const Checker& c, const Node* node) {
  if (node == nullptr) return std::nullopt;
  node = Unannotated(node);
  if (node->IsName("str")) return Annotation{{Datum::Kind::kText}};
  Annotation annotation;
  const std::span<const Node> inside = TypeArguments(*node);
  const Node* item = inside.data();
  if (inside.size() == 1 && (*node)[0].IsName("set")) {
    annotation.type = DatumType::SetOf({});
  } else if ((inside.size() == 1 || inside.size() == 2) && (*node)[0].IsName("list")) {
    annotation.type = DatumType::ListOf({});
    if (inside.size() == 2) annotation.most_items = &inside[1];
  } else {
    item = node;
  }
  item = Unannotated(item);
  if (item->IsName("bool") && annotation.type.kind != Datum::Kind::kSet) {
    (annotation.type.is_list() ? annotation.type.items[0] : annotation.type).kind =
        Datum::Kind::kBool;
  } else if (!item->IsName("int")) {
    if (!MayBeRange(c, *item)) return std::nullopt;
    annotation.range = item;
  }
  return annotation;
}

// What CheckNestedBounds takes, unless there is no bound in it.
std::optional<Value> NestedBounds(Checker& c, const Node& annotation) {
  const Node& type = *Unannotated(&annotation);
  const Visit visit(c, type);
  const std::span<const Node> inside = TypeArguments(type);
  if (type.kind == Syntax::kBinary || (inside.size() == 1 && type[0].text == "Optional")) {
    return NestedBounds(c, inside.empty() ? type[0] : inside[0]);
  }
  if (type.kind == Syntax::kText && type.text.find("range(") != std::string::npos)
    c.Fail("a bound in quotes would not be checked; drop the quotes");
  if (inside.empty()) {
    const bool is_call = type.kind == Syntax::kCall && type[0].IsName("range");
    const bool is_name = type.kind == Syntax::kName && c.BindingOf(type)->scope == Scope::kGlobal &&
                         c.globals[c.BindingOf(type)->index]->type().kind == Kind::kRange;
    return is_call || is_name ? std::optional(Check(c, type)) : std::nullopt;
  }
  const std::string name = absl::AsciiStrToLower(type[0].text);
  const bool is_fixed = name == "tuple" && inside.back().text != "...";
  const bool is_dict = name.ends_with("dict") && inside.size() == 2;
  const bool has_length = name == "list" && inside.size() == 2;
  Values parts = {is_fixed || is_dict ? Truth(c, is_fixed) : None(c)};
  if (has_length) parts[0] = Expect(c, Kind::kInt, Check(c, inside[1]), "a list's length");
  bool has_bound = has_length;
  for (const Node& item : is_fixed || is_dict ? inside : inside.first(1)) {
    const std::optional<Value> bounds = NestedBounds(c, item);
    has_bound = has_bound || bounds;
    parts.push_back(bounds.value_or(None(c)));
  }
  return has_bound ? std::optional(NewObject(c, ObjectForm(Object::Kind::kTuple), parts))
                   : std::nullopt;
}

// Whether the start value is plainly not of the annotation's type.
bool Belies(const Type& start, const DatumType& type) {
  if (start.is_never() || start.is_any()) return false;
  if (start.optional) return start.is_none();
  if (type.kind == Datum::Kind::kText) return start.kind != Kind::kText;
  if (type.is_number()) return !start.is_int();
  const auto is_other = [](const Type& item) {
    return item.optional || !(item.is_int() || item.is_any() || item.is_never());
  };
  if (start.kind == Kind::kList) return is_other(start.item->type());
  if (start.kind == Kind::kTuple) return std::ranges::any_of(*start.members, is_other);
  return start.kind != Kind::kSet && start.kind != Kind::kRange;
}

// A member of an IntEnum is an int, but would lose its name in a typed field.
bool NamesEnumMember(const Checker& c, const Node* start) {
  while (start != nullptr && (start->kind == Syntax::kBinary ||
                              (start->kind == Syntax::kList && !start->children.empty())))
    start = start->children.data();
  if (start == nullptr || start->kind != Syntax::kAttribute) return false;
  return std::ranges::any_of(c.file.classes, [&](const auto& entry) {
    const Node& definition = *entry.first;
    return (*start)[0].IsName(definition.text) && !definition[1].children.empty() &&
           (definition[1].children.back().text.ends_with("Enum") ||
            definition[1].children.back().text.ends_with("Flag"));
  });
}

Value StartOf(Checker& c, const FieldSyntax& syntax) {
  if (syntax.start == nullptr) return Never(c);
  Value start = FieldValue(c, syntax.name->text, *syntax.start);
  const Binding* callee =
      syntax.start->kind == Syntax::kCall ? c.BindingOf((*syntax.start)[0]) : nullptr;
  if (callee == nullptr || callee->name != "_dataclasses_field") return start;
  return RunOnAnything(c, Routine::kDefaultOfField, {start});
}

// Gives whether it is a range indeed.
bool DeclareBounds(Checker& c, Field& field, const Annotation& annotation) {
  if (annotation.range != nullptr) {
    const Value range = Unwrap(c, Check(c, *annotation.range));
    if (range.kind() != Kind::kRange && !range.is_never()) return false;
    SetGlobal(c, *(field.range = field.start + 1), range);
  }
  if (annotation.most_items != nullptr) {
    SetGlobal(c, *(field.most_items = field.start + 2),
              Expect(c, Kind::kInt, Check(c, *annotation.most_items), "a list's length"));
  }
  return true;
}

// A setting is read as the start value's type, if that is a simple one.
DatumType TypeOfSettings(const Type& start) {
  const bool is_simple =
      !start.optional &&
      (start.kind == Kind::kInt || start.kind == Kind::kBool || start.kind == Kind::kText);
  return is_simple ? DatumTypeOf({start.kind}) : DatumType{Datum::Kind::kAny};
}

}  // namespace

void ReadFields(Checker& c) {
  if (c.file.fields.size() > kMostFields) {
    c.file.state->place.Fail(
        fmt::format("State passes the limit of {} fields; use a list", kMostFields),
        Reason::kLimitPassed);
  }
  for (const FieldSyntax& syntax : c.file.fields) {
    const Node& name = *syntax.name;
    if (name.text == "turn")
      name.place.Fail(
          "the name 'turn' is reserved: every State has it, as 0 or 1; remove this line, or choose "
          "another");
    if (name.text == "points" || name.text == "again") {
      name.place.Fail(fmt::format("the name {} is reserved; choose another", Quote(name.text)));
    }
    if (std::ranges::count(c.fields, name.text, &Field::name) > 0) {
      name.place.Fail(fmt::format("two fields are named {}", Quote(name.text)));
    }
    const std::optional<Annotation> annotation = ReadAnnotation(c, syntax.annotation);
    c.fields.push_back({.name = name.text,
                        .place = name.place,
                        .type = annotation ? annotation->type : DatumType(),
                        .is_general = syntax.annotation != nullptr && !annotation,
                        .start = c.file.hidden.at(syntax.statement)});
  }
}

void DeclareField(Checker& c, size_t index) {
  const FieldSyntax& syntax = c.file.fields[index];
  const Visit visit(c, *syntax.statement);
  Field& field = c.fields[index];
  const std::optional<Annotation> annotation = ReadAnnotation(c, syntax.annotation);
  const Value given = StartOf(c, syntax);
  if (annotation && !field.is_general &&
      (Belies(given.type, annotation->type) || NamesEnumMember(c, syntax.start) ||
       !DeclareBounds(c, field, *annotation)))
    c.types.Raise(field.is_general);
  if (field.is_general || !annotation) {
    const DatumType type =
        given.is_never() && !field.is_general ? field.type : TypeOfSettings(given.type);
    if (type.kind == Datum::Kind::kAny) c.types.Raise(field.is_general);
    if (std::exchange(field.type, type) != type) c.types.NoteChange();
  }
  if (field.is_general) {
    field.range = field.most_items = std::nullopt;
    const std::optional<Value> bounds =
        syntax.annotation != nullptr ? NestedBounds(c, *syntax.annotation) : std::nullopt;
    if (bounds) SetGlobal(c, *(field.range = field.start + 1), *bounds);
  } else if (field.type.is_list() && given.kind() == Kind::kSet &&
             syntax.start->kind == Syntax::kName) {
    syntax.start->place.Fail(
        "this is a set, which has lost its order and repeats; give it square brackets, or write "
        "sorted(...) here");
  }
  if (syntax.start == nullptr) return;
  Value start = field.is_general ? NoteStartOfField(c, index, given) : ForField(c, index, given);
  if (field.type.is_list()) start = Collect(c, start);
  SetGlobal(c, field.start, start);
  AssignName(c, *c.BindingOf(*syntax.name), given);
}

}  // namespace zermelo::rules::infer
