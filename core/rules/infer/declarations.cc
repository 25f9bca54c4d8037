#include "core/rules/infer/declarations.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/text.h"
#include "core/rules/infer/assignments.h"
#include "core/rules/infer/closures.h"
#include "core/rules/infer/collections.h"
#include "core/rules/infer/dynamic.h"
#include "core/rules/infer/expressions.h"
#include "core/rules/infer/fields.h"
#include "core/rules/infer/loops.h"
#include "core/rules/infer/names.h"
#include "core/rules/infer/statements.h"
#include "core/rules/infer/values.h"

namespace zermelo::rules::infer {
namespace {

// Like a function that nothing calls, a method that nothing names may use what the language lacks.
// It is then left out. The others are kept, as a sweep's expressions may call them.
bool IsUnusedMethod(Checker& c, const Node& definition, std::string_view name) {
  if (name.starts_with("__") || c.file.words.contains(name)) return false;
  bool is_refused = false;
  size_t mentions = 0;
  WalkScope(definition[2], [&](const Node& member) {
    c.types.Step();
    mentions += member.IsName(name) ? 1 : 0;
    if (member.kind != Syntax::kDef || member.text != name) return;
    Walk(member, [&](const Node& node) {
      const Binding* binding = c.BindingOf(node);
      is_refused = is_refused || node.kind == Syntax::kRefused ||
                   (binding != nullptr &&
                    (binding->scope == Scope::kRefused || binding->scope == Scope::kUndefined));
    });
  });
  return is_refused && mentions == 1;
}

void CheckClassBody(Checker& c, const Node& definition) {
  size_t field = 0;
  for (const Node& statement : definition[2].children) {
    if (field < c.fields.size() && c.file.fields[field].statement == &statement) {
      DeclareField(c, field++);
    } else if (statement.kind != Syntax::kDef || !IsUnusedMethod(c, definition, statement.text)) {
      CheckStatement(c, statement);
    }
  }
}

// State is the same whether or not it is a dataclass.
void DeclareClass(Checker& c, const Node& node) {
  constexpr uint32_t kTuple = ObjectForm(Object::Kind::kTuple);
  const bool is_state = &node == c.file.state;
  Values bases;
  for (const Node& base : node[1].children) {
    if (base.kind == Syntax::kKeyword && base[0].text != "ABCMeta")
      base.place.Fail("a class takes no options, and no metaclass; remove this");
    if (base.kind != Syntax::kKeyword) bases.push_back(Check(c, base));
  }
  CheckClassBody(c, node);
  if (is_state) Add(c, {Operation::kDeclare});
  Values members;
  for (const ClassMember& member : c.file.classes.at(&node)) {
    if (IsUnusedMethod(c, node, member.name)) continue;
    const bool is_field = is_state && std::ranges::count(c.fields, member.name, &Field::name) > 0;
    const Value value =
        member.has_value && !is_field ? ReadGlobal(c, member.slot, Quote(member.name)) : Unset(c);
    members.insert(members.end(), {Name(c, member.name), value, Truth(c, member.is_annotated)});
  }
  Value made = RunOnAnything(
      c, Routine::kMakeClass,
      {Name(c, node.text), NewObject(c, kTuple, bases), NewObject(c, kTuple, members)});
  for (size_t i = is_state ? 0 : node[3].children.size(); i-- > 0;)
    made = CallValue(c, Check(c, node[3][i]), {{made}});
  AssignName(c, *c.BindingOf(node[0]), made);
}

void DeclareFunction(Checker& c, const Node& node) {
  const Binding& name = *c.BindingOf(node[0]);
  if (name.scope != Scope::kFunction) {
    AssignName(c, name, CheckFunction(c, node));
    return;
  }
  for (const Node* parameter : name.function->parameters) {
    if (!(*parameter)[0].absent())
      SetGlobal(c, c.file.hidden.at(parameter), Check(c, (*parameter)[0]));
  }
}

// Whether the global `start` is a list of States, by its type or else by how it is written.
bool ListsStates(Checker& c, const Type& start) {
  const auto is_state = [](const Type& type) { return type.kind == Kind::kState; };
  if (start.members) return std::ranges::any_of(*start.members, is_state);
  if (start.kind == Kind::kList && !start.item->type().is_any())
    return is_state(start.item->type());
  bool names_state = false;
  for (const Node& statement : c.file.tree.children) {
    if (!IsPlainAssignment(statement) || !statement[0].IsName("start")) continue;
    if (statement[1].kind == Syntax::kCall && statement[1][0].IsName("State")) continue;
    Walk(statement[1],
         [&](const Node& node) { names_state = names_state || node.IsName("State"); });
  }
  return names_state && (start.kind == Kind::kList || start.is_any());
}

// It lists the first parts of a sum.
void CheckStartParts(Checker& c, uint32_t slot) {
  const std::vector<const Node*> names = AssignedIn(c.file.tree);
  const auto name = std::ranges::find(names, "start", &Node::text);
  const Visit visit(c, name == names.end() ? c.file.tree : **name);
  c.types.Raise(c.splits);
  const Value parts =
      Add(c, {Operation::kObject, NewListType(c, {}), ObjectForm(Object::Kind::kList)});
  ForEach(c, ReadGlobal(c, slot, "start"), [&](const Value& part) {
    AppendItem(c, parts, Expect(c, Kind::kState, part, "each item of start"));
  });
  SetGlobal(c, slot, parts);
  c.info().start_parts = slot;
}

// Whether a parameter with this default is declared as its type, and not as any value.
bool IsTypedParameter(const Shape& shape) {
  if (shape.optional) return false;
  return shape.kind == Kind::kList ? IsTypedParameter(shape.items[0])
                                   : shape.kind == Kind::kNever || shape.kind == Kind::kBool ||
                                         shape.kind == Kind::kInt || shape.kind == Kind::kText ||
                                         shape.kind == Kind::kSet;
}

}  // namespace

void CheckTopLevel(Checker& c) {
  if (c.walk == 1) ReadFields(c);
  c.info().tells_bools_from_ints = c.file.tells_bools_from_ints;
  c.info().top_level = c.AddFunction(
      {.variables = &c.entries[""], .is_top_level = true}, [&](TypedFunction& /*function*/) {
        CheckBlock(c, c.file.tree);
        const auto start = c.file.variables.find("start");
        if (start != c.file.variables.end() && ListsStates(c, c.globals[start->second]->type()))
          CheckStartParts(c, start->second);
      });
}

void CheckDeclaration(Checker& c, const Node& node) {
  if (node.kind == Syntax::kClass) DeclareClass(c, node);
  if (node.kind == Syntax::kDef) DeclareFunction(c, node);
  if (node.kind == Syntax::kField && !node[2].absent())
    AssignName(c, *c.BindingOf(node[0]), Check(c, node[2]));
  if (const Binding* imported = c.BindingOf(node);
      imported != nullptr && imported->scope == Scope::kUndefined)
    FailUndefined(c, *imported);
}

void DeclareParameter(Checker& c, const Node& name, const Node& call) {
  const Visit visit(c, call);
  if (name.text == "turn") name.place.Fail("the name 'turn' is reserved; choose another");
  c.types.Step(0, c.info().parameters.size() / 8);
  const auto is_same = [&](const Parameter& other) { return other.variable.name == name.text; };
  if (std::ranges::count(c.fields, name.text, &Field::name) > 0 ||
      std::ranges::any_of(c.info().parameters, is_same)) {
    name.place.Fail(
        fmt::format("{} is also a field or another parameter, and name=value could set "
                    "only one; rename one of them",
                    Quote(name.text)));
  }
  const size_t count = call.children.size() - 1;
  const Node* help = count == 2 ? &call[2] : nullptr;
  if (help != nullptr && help->kind == Syntax::kKeyword && help->text == "help")
    help = help->children.data();
  if (count < 1 || count > 2 || (call[1].kind == Syntax::kKeyword && call[1].text != "default") ||
      (help != nullptr && help->kind != Syntax::kText))
    c.Fail("write param(default, \"help\")");
  Value fallback = Check(c, call[1].kind == Syntax::kKeyword ? call[1][0] : call[1]);
  if (fallback.kind() == Kind::kRange) fallback = Collect(c, fallback);
  if (fallback.kind() == Kind::kTuple) fallback = AsList(c, fallback);
  if (fallback.node != nullptr && fallback.kind() == Kind::kSet &&
      fallback.node->kind != Syntax::kSet) {
    fallback = View(c, Escaped(c, fallback), {Kind::kMixed});  // It may be a frozenset.
  }
  const Shape shape = c.types.ToShape(fallback.type);
  const DatumType declared =
      IsTypedParameter(shape) ? DatumTypeOf(shape) : DatumType{Datum::Kind::kAny};
  const Type type = fallback.is_never() ? Type() : DeclaredType(c, declared, nullptr);
  if (type.is_any()) c.types.Escape(fallback.type);
  if (type.kind == Kind::kList) c.types.Widen(*type.item, fallback.type.item->type());
  Value value = Add(c, {Operation::kInput, type, std::ssize(c.info().parameters)}, {fallback});
  const uint32_t slot = c.file.hidden.at(&call);
  c.info().parameters.push_back(
      {{name.text, declared, help != nullptr ? help->text : ""}, slot, name.place});
  SetGlobal(c, slot, value);
  // The top level may change the variable's value, but not the one that is reported.
  if (type.kind == Kind::kList) {
    const Type item = type.item->type();
    value = Run(c, NewListType(c, {&item, 1}), Routine::kSlice, {value, None(c), None(c), None(c)});
  }
  AssignName(c, *c.BindingOf(name), type.kind == Kind::kSet ? CollectSet(c, value) : value);
}

}  // namespace zermelo::rules::infer
