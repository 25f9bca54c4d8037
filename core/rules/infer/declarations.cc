#include "core/rules/infer/declarations.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/text.h"
#include "core/rules/infer/assignments.h"
#include "core/rules/infer/collections.h"
#include "core/rules/infer/expressions.h"
#include "core/rules/infer/loops.h"
#include "core/rules/infer/names.h"
#include "core/rules/infer/statements.h"
#include "core/rules/infer/states.h"
#include "core/rules/infer/values.h"
#include "core/rules/limits.h"

namespace zermelo::rules::infer {
namespace {

constexpr std::string_view kFieldTypes =
    "a field's type is bool, int, range(a, b), set[T], list[T] or list[T, most_items], where T is "
    "int, a range or, in a list, bool";

// What to do about a type that a field, or one of its items, cannot have.
std::string_view AdviceOnType(const Node& type, bool is_item) {
  if (type.IsName("str"))
    return "; number the words or characters, and keep the numbers in an int or a list[int]";
  if (is_item && (type.IsName("list") || type.IsName("tuple"))) {
    return "; keep a grid, or pairs, as one flat list: cells[row * width + column]";
  }
  return type.IsName("tuple") ? "; write list[int] for a tuple" : "";
}

// A field's type as it is written.
struct Annotation {
  DatumType type;
  const Node* range = nullptr;
  const Node* most_items = nullptr;
};

Annotation ReadAnnotation(const Node& node) {
  Annotation annotation;
  const Node* item = &node;
  const size_t count = node.kind == Syntax::kIndex ? node.children.size() - 1 : 0;
  if (count == 1 && node[0].IsName("set")) {
    annotation.type = DatumType::SetOf({});
    item = &node[1];
  } else if ((count == 1 || count == 2) && node[0].IsName("list")) {
    annotation.type = DatumType::ListOf({});
    item = &node[1];
    if (count == 2) annotation.most_items = &node[2];
  }
  if (item->IsName("bool") && annotation.type.kind != Datum::Kind::kSet) {
    (annotation.type.is_list() ? annotation.type.items[0] : annotation.type).kind =
        Datum::Kind::kBool;
  } else if (!item->IsName("int")) {
    annotation.range = item;
    if (item->kind == Syntax::kBinary) item->place.Fail(kFieldTypes);
    const Node& head = item->kind == Syntax::kIndex ? (*item)[0] : *item;
    for (const char* type :
         {"bool", "list", "set", "str", "tuple", "dict", "float", "frozenset", "range"}) {
      if (head.IsName(type))
        head.place.Fail(fmt::format("{}{}", kFieldTypes, AdviceOnType(head, item != &node)));
    }
  }
  return annotation;
}

void RefuseReserved(const Node& name) {
  if (name.text == "turn" ||
      (name.kind == Syntax::kField && (name.text == "points" || name.text == "again"))) {
    name.place.Fail(fmt::format("the name {} is reserved; choose another", Quote(name.text)));
  }
}

// Their types are needed wherever a State is, even above the class.
void ReadFields(Checker& c) {
  if (c.file.state == nullptr) return;
  if (c.file.state->children.size() > kMostFields) {
    c.file.state->place.Fail(
        fmt::format("State passes the limit of {} fields; use a list", kMostFields),
        Reason::kLimitPassed);
  }
  for (const Node& node : c.file.state->children) {
    RefuseReserved(node);
    if (std::ranges::count(c.info().fields, node.text, &Field::name) > 0) {
      node.place.Fail(fmt::format("two fields are named {}", Quote(node.text)));
    }
    const Annotation annotation = ReadAnnotation(node[0]);
    Field& field = c.info().fields.emplace_back(
        Field{node.text, node.place, annotation.type, c.file.hidden.at(&node)});
    if (annotation.range != nullptr) field.range = field.start + 1;
    if (annotation.most_items != nullptr) field.most_items = field.start + 2;
  }
}

void DeclareState(Checker& c, const Node& node) {
  for (size_t i = 0; i < node.children.size(); ++i) {
    const Visit visit(c, node[i]);
    const Field& field = c.info().fields[i];
    const Annotation annotation = ReadAnnotation(node[i][0]);
    if (field.range) {
      const Value range = Unwrap(c, Check(c, *annotation.range));
      if (range.kind() != Kind::kRange && !range.is_never())
        annotation.range->place.Fail(kFieldTypes);
      SetGlobal(c, *field.range, range, "a range");
    }
    if (field.most_items) {
      SetGlobal(c, *field.most_items,
                Expect(c, Kind::kInt, Check(c, *annotation.most_items), "a list's length"),
                "a length");
    }
    const Value given = FieldValue(c, field.name, node[i][1]);
    if (field.type.is_list() && given.kind() == Kind::kSet && node[i][1].kind == Syntax::kName) {
      node[i][1].place.Fail(
          "this is a set, which has lost its order and repeats; give it square brackets, or write "
          "sorted(...) here");
    }
    const Value start = ForField(c, i, given);
    SetGlobal(c, field.start, field.type.is_list() ? Collect(c, start) : start, "a start value");
  }
  Add(c, {Operation::kDeclare});
}

// The global `start` lists the first parts of a sum.
void CheckStartParts(Checker& c, uint32_t slot) {
  const Node* assignment = nullptr;
  Walk(c.file.tree, [&](const Node& node) {
    if (assignment == nullptr && node.IsName("start")) assignment = &node;
  });
  const Visit visit(c, *assignment);
  const Value parts = Unwrap(c, ReadGlobal(c, slot, "start"));
  if (parts.kind() != Kind::kList && parts.kind() != Kind::kTuple && !parts.is_never()) {
    c.Fail(
        "start is reserved for a list of States, the parts of a sum; rename this, or write "
        "start = [State(...), ...]");
  }
  ForEach(c, parts,
          [&](const Value& part) { Expect(c, Kind::kState, part, "each item of start"); });
  c.info().start_parts = slot;
}

}  // namespace

void CheckTopLevel(Checker& c) {
  ReadFields(c);
  c.info().top_level =
      c.AddFunction({.variables = &c.entries[""]}, [&](TypedFunction& /*function*/) {
        CheckBlock(c, c.file.tree);
        if (const auto start = c.file.variables.find("start"); start != c.file.variables.end()) {
          CheckStartParts(c, start->second);
        }
      });
}

void CheckDeclaration(Checker& c, const Node& node) {
  if (node.kind == Syntax::kClass) {
    DeclareState(c, node);
  } else if (node.kind == Syntax::kDef) {
    for (const Node& parameter : node[0].children) {
      if (parameter[0].absent()) continue;
      SetGlobal(c, c.file.hidden.at(&parameter), Check(c, parameter[0]), "a default");
    }
  } else if (const Binding& name = *c.BindingOf(node[0]); name.scope == Scope::kUndefined) {
    FailUndefined(c, name);
  }
}

void DeclareParameter(Checker& c, const Node& name, const Node& call) {
  const Visit visit(c, call);
  RefuseReserved(name);
  c.types.Step(0, c.info().parameters.size() / 8);
  const auto is_same = [&](const Parameter& other) { return other.variable.name == name.text; };
  if (std::ranges::count(c.info().fields, name.text, &Field::name) > 0 ||
      std::ranges::any_of(c.info().parameters, is_same)) {
    name.place.Fail(
        fmt::format("{} is also a field or another parameter, and name=value could set "
                    "only one; rename one of them",
                    Quote(name.text)));
  }
  const size_t count = call.children.size() - 1;
  if (count < 1 || count > 2 || call[1].kind == Syntax::kKeyword ||
      (count == 2 && call[2].kind != Syntax::kText)) {
    c.Fail("write param(default, \"help\")");
  }
  Value fallback = Unwrap(c, Check(c, call[1]));
  if (fallback.kind() == Kind::kTuple || fallback.kind() == Kind::kRange)
    fallback = Collect(c, fallback);
  const Shape shape = c.types.ToShape(fallback.type);
  const Shape* leaf = &shape;
  while (leaf->kind == Kind::kList && !leaf->optional) leaf = leaf->items.data();
  if (leaf->optional || (leaf->kind > Kind::kText && leaf->kind != Kind::kSet)) {
    c.Fail(fmt::format("a parameter is an int, a bool, a string or lists of them, not {}",
                       shape.ToString()));
  }
  const DatumType declared = DatumTypeOf(shape);
  const Type type = fallback.is_never() ? Type() : DeclaredType(c, declared, call);
  const Value value =
      Add(c, {Operation::kInput, type, std::ssize(c.info().parameters)}, {fallback});
  const uint32_t slot = c.file.hidden.at(&call);
  c.info().parameters.push_back({{name.text, declared, count == 2 ? call[2].text : ""}, slot});
  SetGlobal(c, slot, value, "a parameter");
  // The variable's list must not be the one that is reported as the parameter.
  AssignName(c, *c.BindingOf(name), declared.is_list() ? Collect(c, value) : value);
}

}  // namespace zermelo::rules::infer
