#include "core/rules/infer/assignments.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/text.h"
#include "core/rules/infer/closures.h"
#include "core/rules/infer/collections.h"
#include "core/rules/infer/declarations.h"
#include "core/rules/infer/dynamic.h"
#include "core/rules/infer/expressions.h"
#include "core/rules/infer/field_shapes.h"
#include "core/rules/infer/methods.h"
#include "core/rules/infer/names.h"
#include "core/rules/infer/operators.h"
#include "core/rules/infer/slips.h"
#include "core/rules/infer/values.h"
#include "core/rules/resolve/unshared.h"

namespace zermelo::rules::infer {
namespace {

void AssignItem(Checker& c, const Value& container, const Value& index, const Value& item) {
  const Value changed = Unwrap(c, container);
  if (changed.is_never()) return;
  if (changed.kind() != Kind::kList) {
    RunOnAnything(c, Routine::kSetSubscript, {changed, index, item});
    return;
  }
  RefuseField(c, changed);
  c.types.Widen(*changed.type.item, item.type);
  Run(c, {}, Routine::kSetItem, {changed, Expect(c, Kind::kInt, index, "an index"), item});
}

void AssignAttribute(Checker& c, const Value& owner, const std::string& name, const Value& value) {
  if (owner.kind() == Kind::kState) {
    c.Fail(fmt::format(
        "State fields are read-only; give the new value in the move: move(label, {}=...)", name));
  }
  if (!owner.is_never()) RunOnAnything(c, Routine::kSetAttribute, {owner, Name(c, name), value});
}

// With Unset for `items`, it deletes the slice.
void AssignSlice(Checker& c, const Node& target, const Value& items) {
  const Value whole = Unwrap(c, Check(c, target[0]));
  const Value bounds = Tuple(c, SliceBounds(c, target));
  if (whole.kind() != Kind::kList) {
    if (!whole.is_never()) RunOnAnything(c, Routine::kSetSlice, {whole, bounds, items});
    return;
  }
  RefuseField(c, whole);
  const Value list = AsList(c, items);
  if (!list.is_never()) c.types.Widen(*whole.type.item, list.type.item->type());
  Run(c, {}, Routine::kSetSlice, {whole, bounds, list});
}

Value UpdatedList(Checker& c, const std::string& operation, const Value& list, const Node& change) {
  if (operation != "+")
    return Run(c, list.type, Routine::kRefill,
               {list, AsList(c, Binary(c, operation, list, Check(c, change)))});
  const Value added = CheckLazy(c, change);
  if (added.is_generator()) {
    AppendEach(c, list, added);  // It may look at the list as that grows.
    return list;
  }
  const Value more = AsList(c, added);
  if (more.is_never()) return Never(c);
  c.types.Widen(*list.type.item, more.type.item->type());
  return Run(c, list.type, Routine::kExtend, {list, more});
}

// A set of a field or of the top level cannot change, so `target |= ...` makes a new one. That must
// not go unnoticed, as it would if the set was an argument, and the function does not give it back.
bool MayReplaceSet(Checker& c, const Node& target) {
  const Def* def = c.frame().def;
  if (target.kind != Syntax::kName) return false;
  if (def == nullptr || std::ranges::count(def->parameters, target.text, &Node::text) == 0)
    return true;
  const auto is_name = [&](const Node& node) { return node.IsName(target.text); };
  bool is_own = false;
  Walk(def->body(), [&](const Node& node) {
    if (node.kind == Syntax::kYield)
      Walk(node, [&](const Node& inner) { is_own = is_own || is_name(inner); });
    if (node.kind != Syntax::kAssign && node.kind != Syntax::kReturn) return;
    is_own = is_own || is_name(node[0]) ||
             (node[0].kind == Syntax::kTuple && std::ranges::any_of(node[0].children, is_name));
  });
  return is_own;
}

// See UnsharedLocals.
bool IsUnshared(Checker& c, const Node& target) {
  const Def* def = c.frame().def;
  if (def == nullptr || target.kind != Syntax::kName || !def->unshared.contains(target.text) ||
      c.BindingOf(target)->owner != def->node)
    return false;
  bool trusts_builtins = true;
  Walk(def->body(), [&](const Node& node) {
    c.types.Step();
    if (node.kind == Syntax::kName && IsTrustedName(node.text) &&
        c.BindingOf(node)->scope != Scope::kBuiltin)
      trusts_builtins = false;
  });
  return trusts_builtins;
}

// What can change is changed in place, as others may share it.
Value Updated(Checker& c, const Node& update, const Value& before) {
  const Value old = Unwrap(c, before);
  if (old.kind() == Kind::kList) return UpdatedList(c, update.text, old, update[1]);
  const Value change = Check(c, update[1]);
  if (!old.type.is_any() && (old.kind() != Kind::kSet || IsUnshared(c, update[0])))
    return Binary(c, update.text, old, change);
  if (change.is_never()) return Never(c);
  return RunOnAnything(
      c, Routine::kUpdate,
      {OperatorOf(c, update.text), old, change, Truth(c, MayReplaceSet(c, update[0]))});
}

}  // namespace

void CheckAssignment(Checker& c, const Node& node) {
  if (const auto parameters = ParametersSetBy(node);
      !parameters.empty() && c.file.hidden.contains(parameters[0].second)) {
    for (const auto& [name, call] : parameters) DeclareParameter(c, *name, *call);
    for (size_t i = 0; i < node[0].children.size(); ++i) {
      if (!c.file.hidden.contains(&node[1][i])) Assign(c, node[0][i], Check(c, node[1][i]));
    }
    return;
  }
  const Node& expression = node.children.back();
  const Value given = CheckLazy(c, expression);
  if (expression.kind == Syntax::kCall && expression[0].kind == Syntax::kAttribute &&
      given.type.is_none() &&
      (expression[0].text == "append" || expression[0].text == "sort" ||
       expression[0].text == "reverse")) {
    NoteSlip(c, fmt::format("{} changes the list and gives None; call it on a line of its own",
                            expression[0].text));
  }
  if (IsPlainAssignment(node)) {
    const Binding& name = *c.BindingOf(node[0]);
    if (given.is_generator() && name.scope == Scope::kLocal && c.frame().def->node == name.owner &&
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
  if (target.kind == Syntax::kName || target.kind == Syntax::kSlice) {
    Assign(c, target, Updated(c, node, Check(c, target)));
    return;
  }
  const Visit visit(c, target);
  const auto update = [&](const Value& old) {
    const Visit change(c, node);
    return Updated(c, node, old);
  };
  const Value owner = Hold(c, Check(c, target[0]));
  if (target.kind == Syntax::kAttribute) {
    AssignAttribute(c, owner, target.text, update(ReadAttribute(c, owner, target.text)));
  } else {
    const Value index = Hold(c, Check(c, target[1]));
    AssignItem(c, owner, index, update(Index(c, owner, index)));
  }
}

void Assign(Checker& c, const Node& target, const Value& value) {
  const Visit visit(c, target);
  if (target.kind == Syntax::kName) {
    AssignName(c, *c.BindingOf(target), value);
  } else if (target.kind == Syntax::kStar) {
    Assign(c, target[0], value);
  } else if (target.kind == Syntax::kIndex) {
    const Value container = Check(c, target[0]);
    AssignItem(c, container, Check(c, target[1]), value);
  } else if (target.kind == Syntax::kSlice) {
    AssignSlice(c, target, value);
  } else if (target.kind == Syntax::kAttribute) {
    AssignAttribute(c, Check(c, target[0]), target.text, value);
  } else {
    const Values items = Unpack(c, target, Hold(c, value));
    for (size_t i = 0; i < items.size(); ++i) Assign(c, target[i], items[i]);
  }
}

// A deleted name keeps its value, since a program that reads it again is wrong anyway.
void CheckDelete(Checker& c, const Node& target) {
  const Visit visit(c, target);
  if (target.kind == Syntax::kAttribute) c.Fail("an attribute cannot be deleted; set it to None");
  if (target.kind == Syntax::kSlice) AssignSlice(c, target, Unset(c));
  if (target.kind != Syntax::kIndex) return;
  const Value container = Check(c, target[0]);
  const Value key = Check(c, target[1]);
  MeetInstances(c, key, container);
  Run(c, {}, Routine::kDeleteSubscript, {container, key});
}

void AssignName(Checker& c, const Binding& name, const Value& value) {
  Frame& frame = c.frame();
  if (name.scope == Scope::kGlobal) {
    SetGlobal(c, name.index, value);
  } else if (const auto cell = frame.cells.find(KeyOf(name)); cell != frame.cells.end()) {
    WriteCell(c, cell->second, value);
  } else if (name.scope == Scope::kLocal) {
    frame.flow.assigned[name.index] = true;
    c.types.Widen(*frame.variables->locals[name.index], value.type);
    Add(c, {Operation::kAssign}, {frame.locals[name.index], value});
  } else {
    c.Fail(fmt::format("{} cannot be assigned to here", Quote(name.name)));
  }
}

Values Unpack(Checker& c, const Node& targets, const Value& value) {
  const auto count = std::ssize(targets.children);
  const auto star =
      std::ranges::find(targets.children, Syntax::kStar, &Node::kind) - targets.children.begin();
  const Value whole = Unwrap(c, value);
  if (whole.kind() == Kind::kTuple && star == count && std::ssize(*whole.type.members) == count)
    return Members(c, whole);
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

void RefuseField(const Checker& c, const Value& list) {
  if (list.node == nullptr || !IsListField(c, *list.node)) return;
  list.node->place.Fail(
      fmt::format("State fields are read-only; change a copy, list(s.{0}), or write move(label, "
                  "{0}=put(s.{0}, i, x))",
                  list.node->text));
}

}  // namespace zermelo::rules::infer
