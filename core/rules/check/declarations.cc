// Lowers the top level: parameters, the class, and the defaults of functions.

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/base/text.h"
#include "core/rules/check/lowering.h"
#include "core/rules/limits.h"

namespace zermelo::rules {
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
    annotation.type.leaf = Datum::Kind::kSet;
    item = &node[1];
  } else if ((count == 1 || count == 2) && node[0].IsName("list")) {
    annotation.type.lists = 1;
    item = &node[1];
    if (count == 2) annotation.most_items = &node[2];
  }
  if (item->IsName("bool") && annotation.type.leaf != Datum::Kind::kSet) {
    annotation.type.leaf = Datum::Kind::kBool;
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

}  // namespace

void Lowering::TopLevel() {
  ReadFields();
  program_->top_level = WriteFunction({.memory = &entries_[""]}, [&] {
    Block(file_.tree);
    if (const auto start = file_.variables.find("start"); start != file_.variables.end()) {
      const Node* assignment = nullptr;
      Walk(file_.tree, [&](const Node& node) {
        if (assignment == nullptr && node.IsName("start")) assignment = &node;
      });
      const Visit visit(*this, *assignment);
      const Operand parts = Unwrap(Global(start->second, "start"));
      const bool is_list = parts.kind() == Kind::kList || parts.kind() == Kind::kTuple;
      if (!is_list && !parts.is_never()) {
        Fail(
            "start is reserved for a list of States, the parts of a sum; rename this, or write "
            "start = [State(...), ...]");
      }
      Each(parts, [&](const Operand& part) { Expect(Kind::kState, part, "each item of start"); });
      program_->start_parts = start->second;
    }
  });
}

void Lowering::Declaration(const Node& node) {
  if (node.kind == Syntax::kClass) {
    DeclareState(node);
  } else if (node.kind == Syntax::kDef) {
    for (const Node& parameter : node[0].children) {
      if (!parameter[0].absent())
        SetGlobal(file_.hidden.at(&parameter), Value(parameter[0]), "a default");
    }
  } else if (const std::string& name = node[0].text; name != "math" && name != "itertools") {
    const std::vector<std::string> builtins = BuiltinNames();
    if (std::ranges::count(builtins, name) == 0) FailUnknown(name);
  }
}

void Lowering::DeclareParameter(const Node& statement, const Node& call) {
  const Node& name = statement[0];
  const Visit visit(*this, call);
  RefuseReserved(name);
  types_.Step(0, program_->parameters.size() / 8);
  const auto is_same = [&](const Parameter& other) { return other.variable.name == name.text; };
  if (std::ranges::count(program_->fields, name.text, &Field::name) > 0 ||
      std::ranges::any_of(program_->parameters, is_same)) {
    name.place.Fail(
        fmt::format("{} is also a field or another parameter, and name=value could set "
                    "only one; rename one of them",
                    Quote(name.text)));
  }
  const size_t count = call.children.size() - 1;
  if (count < 1 || count > 2 || call[1].kind == Syntax::kKeyword ||
      (count == 2 && call[2].kind != Syntax::kText)) {
    Fail("write param(default, \"help\")");
  }
  Operand fallback = Unwrap(Value(call[1]));
  if (fallback.kind() == Kind::kTuple || fallback.kind() == Kind::kRange)
    fallback = Collect(fallback);
  const Shape shape = types_.Settle(fallback.type);
  const Shape* leaf = &shape;
  while (leaf->kind == Kind::kList && !leaf->optional) leaf = leaf->items.data();
  if (leaf->optional || (leaf->kind > Kind::kText && leaf->kind != Kind::kSet)) {
    Fail(fmt::format("a parameter is an int, a bool, a string or lists of them, not {}",
                     shape.ToString()));
  }
  const DatumType declared = DatumTypeOf(shape);
  const Type type = fallback.is_never() ? Type() : TypeOf(declared, call);
  const Operand value =
      Produce(type, Op::kInput, static_cast<uint32_t>(program_->parameters.size()), Box(fallback));
  const uint32_t slot = file_.hidden.at(&call);
  program_->parameters.push_back({{name.text, declared, count == 2 ? call[2].text : ""}, slot});
  SetGlobal(slot, value, "a parameter");
  // The variable's list must not be the one that is reported as the parameter.
  AssignName(name.text, declared.lists > 0 ? Collect(value) : value);
}

// Their types are needed wherever a State is, even above the class.
void Lowering::ReadFields() {
  if (file_.state == nullptr) return;
  if (file_.state->children.size() > kMostFields) {
    file_.state->place.Fail(
        fmt::format("State passes the limit of {} fields; use a list", kMostFields),
        Reason::kLimitPassed);
  }
  for (const Node& node : file_.state->children) {
    RefuseReserved(node);
    if (std::ranges::count(program_->fields, node.text, &Field::name) > 0) {
      node.place.Fail(fmt::format("two fields are named {}", Quote(node.text)));
    }
    const Annotation annotation = ReadAnnotation(node[0]);
    Field& field = program_->fields.emplace_back(
        Field{node.text, node.place, annotation.type, file_.hidden.at(&node)});
    if (annotation.range != nullptr) field.range = field.start + 1;
    if (annotation.most_items != nullptr) field.most_items = field.start + 2;
  }
}

void Lowering::DeclareState(const Node& node) {
  std::set<std::string_view> fields;  // Those that hide or stand for no top-level name.
  for (const Field& field : program_->fields) {
    if (!file_.Defines(field.name)) fields.insert(field.name);
  }
  for (size_t i = 0; i < node.children.size(); ++i) {
    const Visit visit(*this, node[i]);
    const Field& field = program_->fields[i];
    const Override<const std::set<std::string_view>*> hidden(hidden_fields_, &fields);
    const Annotation annotation = ReadAnnotation(node[i][0]);
    if (field.range) {
      const Operand range = Unwrap(Value(*annotation.range));
      if (range.kind() != Kind::kRange && !range.is_never())
        annotation.range->place.Fail(kFieldTypes);
      SetGlobal(*field.range, range, "a range");
    }
    if (field.most_items) {
      SetGlobal(*field.most_items,
                Expect(Kind::kInt, Value(*annotation.most_items), "a list's length"), "a length");
    }
    const Operand given = FieldValue(field.name, node[i][1]);
    if (field.type.lists > 0 && given.kind() == Kind::kSet && node[i][1].kind == Syntax::kName) {
      node[i][1].place.Fail(
          "this is a set, which has lost its order and repeats; give it square brackets, or write "
          "sorted(...) here");
    }
    const Operand start = ForField(i, given);
    SetGlobal(field.start, field.type.lists > 0 ? Collect(start) : start, "a start value");
    fields.insert(field.name);
  }
  Emit({.op = Op::kDeclare});
}

// `name` is an attribute or a keyword.
size_t Lowering::FieldIndex(const Node& name) const {
  const std::vector<Field>& fields = program_->fields;
  const auto found = std::ranges::find(fields, name.text, &Field::name);
  if (found != fields.end()) return found - fields.begin();
  if (name.text == "turn")
    name.place.Fail("the turn passes by itself; write again=True to keep it");
  std::vector<std::string> names;
  std::ranges::transform(fields, std::back_inserter(names), &Field::name);
  std::vector<std::string> likely = names;
  likely.insert(likely.end(), {"turn", "points", "again"});
  const std::string guess = DidYouMean(name.text, likely);
  name.place.Fail(fmt::format("State has no field {}{}", Quote(name.text),
                              guess.empty() ? "; it has " + JoinWords(names) : guess));
}

}  // namespace zermelo::rules
