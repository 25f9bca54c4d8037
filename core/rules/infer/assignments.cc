#include "core/rules/infer/assignments.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/text.h"
#include "core/rules/infer/collections.h"
#include "core/rules/infer/declarations.h"
#include "core/rules/infer/expressions.h"
#include "core/rules/infer/methods.h"
#include "core/rules/infer/names.h"
#include "core/rules/infer/operators.h"
#include "core/rules/infer/slips.h"
#include "core/rules/infer/values.h"

namespace zermelo::rules::infer {
namespace {

void AssignItem(Checker& c, const Value& list, const Value& index, const Value& item) {
  const Value changed = Unwrap(c, list);
  if (changed.is_never()) return;
  if (changed.kind() != Kind::kList) {
    c.Fail(
        fmt::format("only a list's items can be changed, and this is {}; change a copy made with "
                    "list(...), or use put",
                    c.NameOf(changed)));
  }
  Widen(c, *changed.type.item, item.type, "a list's items");
  Run(c, {}, Routine::kSetItem, {changed, Expect(c, Kind::kInt, index, "an index"), item});
}

// A list is changed in place, as others may share it.
Value Updated(Checker& c, const std::string& operation, const Value& old, const Node& change) {
  if (old.kind() != Kind::kList) return Binary(c, operation, old, Check(c, change));
  Value list = Unwrap(c, old);
  if (operation != "+") {
    return Run(c, list.type, Routine::kRefill,
               {list, Binary(c, operation, list, Check(c, change))});
  }
  const Value added = CheckLazy(c, change);
  if (added.is_generator()) {
    AppendEach(c, list, added);  // It may look at the list as that grows.
    return list;
  }
  const Value more = AsList(c, added);
  if (more.is_never()) return Never(c);
  Widen(c, *list.type.item, more.type.item->type(), "a list's items");
  return Run(c, list.type, Routine::kExtend, {list, more});
}

// In Python, `x += 1` makes x a local, which then has no value.
void RefuseUpdateOfGlobal(Checker& c, const Node& target, const Binding& name) {
  const Frame& frame = c.frame();
  if (name.scope == Scope::kLocal && !frame.is_builtin && c.file.variables.contains(target.text) &&
      !frame.flow.assigned[name.index] && frame.variables->locals[name.index]->type().is_never()) {
    target.place.Fail(
        fmt::format("{} is a top-level value, which is read-only in a function; "
                    "use another name, or make it a field of State",
                    Quote(target.text)));
  }
}

}  // namespace

void CheckAssignment(Checker& c, const Node& node) {
  if (const Node* call = ParameterCall(node); c.file.hidden.contains(call)) {
    DeclareParameter(c, node[0], *call);
    return;
  }
  const Node& expression = node.children.back();
  if (expression.kind == Syntax::kCall && expression[0].kind == Syntax::kAttribute &&
      IsCalledOnlyForItsEffect(expression[0].text)) {
    const std::string& name = expression[0].text;
    c.Fail(fmt::format("{} changes the list and gives None; call it on a line of its own{}", name,
                       name == "append" ? ", or write items = items + [x]" : ""));
  }
  const Value given = CheckLazy(c, expression);
  if (IsPlainAssignment(node)) {
    const Binding& name = *c.BindingOf(node[0]);
    if (given.is_generator() && name.scope == Scope::kLocal &&
        c.frame().def->single_use.contains(name.name)) {
      c.frame().locals[name.index] = given;
    } else {
      AssignName(c, name, Solid(c, given));
    }
    return;
  }
  const bool unpacks = node.children.size() == 2 &&
                       (node[0].kind == Syntax::kTuple || node[0].kind == Syntax::kList);
  const Value kept = Hold(c, unpacks ? Drained(c, given) : Solid(c, given));
  for (size_t i = 0; i + 1 < node.children.size(); ++i) Assign(c, node[i], kept);
}

void CheckUpdate(Checker& c, const Node& node) {
  const Node& target = node[0];
  if (target.kind == Syntax::kName) {
    const Binding& name = *c.BindingOf(target);
    RefuseUpdateOfGlobal(c, target, name);
    const Value old = Check(c, target);
    if (old.kind() == Kind::kSet) CheckSetUpdate(c, target, node.text);
    AssignName(c, name, Updated(c, node.text, old, node[1]));
    return;
  }
  const Visit visit(c, target);
  RefuseShared(c, target[0]);
  if (target.children.size() > 2) c.Fail("give one index at a time: grid[row][column]");
  const Value list = Check(c, target[0]);
  const Value index = Check(c, target[1]);
  const Value old = Index(c, list, index);
  const Visit change(c, node);
  AssignItem(c, list, index, Updated(c, node.text, old, node[1]));
}

void Assign(Checker& c, const Node& target, const Value& value) {
  const Visit visit(c, target);
  if (target.kind == Syntax::kName) {
    AssignName(c, *c.BindingOf(target), value);
  } else if (target.kind == Syntax::kStar) {
    Assign(c, target[0], value);
  } else if (target.kind == Syntax::kIndex) {
    RefuseShared(c, target[0]);
    if (target.children.size() > 2) c.Fail("give one index at a time: grid[row][column]");
    const Value list = Check(c, target[0]);
    AssignItem(c, list, Check(c, target[1]), value);
  } else {
    const Values items = Unpack(c, target, Hold(c, value));
    for (size_t i = 0; i < items.size(); ++i) Assign(c, target[i], items[i]);
  }
}

void AssignName(Checker& c, const Binding& name, const Value& value) {
  Frame& frame = c.frame();
  const bool is_global = name.scope == Scope::kGlobal;
  TypeVariable& variable = *(is_global ? c.globals : frame.variables->locals)[name.index];
  // The usual name for what is not wanted may take anything, and then cannot be used.
  if (name.name == "_" && !c.types.Agree(variable.type(), value.type)) {
    Widen(c, variable, {Kind::kMixed}, name.name);
  }
  const std::string what = frame.is_builtin ? "the items" : "the variable " + Quote(name.name);
  if (is_global) {
    SetGlobal(c, name.index, value, what);
    return;
  }
  frame.flow.assigned[name.index] = true;
  Widen(c, variable, value.type, what);
  Add(c, {Operation::kAssign}, {frame.locals[name.index], value});
}

Values Unpack(Checker& c, const Node& targets, const Value& value) {
  const auto count = std::ssize(targets.children);
  const auto star =
      std::ranges::find(targets.children, Syntax::kStar, &Node::kind) - targets.children.begin();
  const Value whole = Unwrap(c, value);
  if (whole.kind() == Kind::kTuple && star == count && !whole.type.members->empty()) {
    if (std::ssize(*whole.type.members) == count) return Members(c, whole);
    c.Fail(fmt::format("{} cannot be unpacked into {} names", c.NameOf(whole), count));
  }
  if (whole.kind() == Kind::kTuple && star < count && std::ssize(*whole.type.members) >= count) {
    Values members = Members(c, whole);
    const auto first = members.begin() + star;
    const auto last = members.end() - (count - star - 1);
    *first = Collect(c, Tuple(c, {first, last}));
    members.erase(first + 1, last);
    return members;
  }
  const Value list = AsList(c, whole);
  Values items(count, Never(c));
  if (list.is_never()) return items;
  Run(c, {}, Routine::kUnpack,
      {list, Int(c, star < count ? count - 1 : count), star < count ? None(c) : Int(c, count)});
  for (int64_t i = 0; i < count; ++i) {
    if (i == star) {
      const Value stop = i + 1 == count ? None(c) : Int(c, i + 1 - count);
      items[i] = Collect(c, Run(c, list.type, Routine::kSlice, {list, Int(c, i), stop, None(c)}));
    } else {
      items[i] = ItemOf(c, list, Int(c, i < star ? i : i - count));
    }
  }
  return items;
}

void RefuseShared(Checker& c, const Node& list) {
  if (list.kind == Syntax::kIndex) {
    RefuseShared(c, list[0]);
  } else if (list.kind == Syntax::kAttribute) {
    list.place.Fail(
        fmt::format("State fields are read-only; change a copy, list(s.{0}), or write "
                    "move(label, {0}=put(s.{0}, i, x))",
                    list.text));
  }
  const Def* def = c.frame().def;
  if (list.kind != Syntax::kName || def == nullptr) return;
  const Binding& name = *c.BindingOf(list);
  if (name.scope == Scope::kGlobal) {
    list.place.Fail(
        fmt::format("top-level values are read-only in a function; change a copy, list({}), or use "
                    "put; for a memo, build the whole table at the top level",
                    list.text));
  }
  if (const auto alias = def->field_aliases.find(list.text);
      alias != def->field_aliases.end() && name.comprehension == nullptr) {
    c.Fail(
        fmt::format("{0} is the field itself, and State fields are read-only; make it a copy: "
                    "{0} = list(s.{1})",
                    list.text, alias->second->text));
  }
}

}  // namespace zermelo::rules::infer
