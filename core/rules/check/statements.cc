// Lowers statements.

#include <fmt/core.h>

#include <algorithm>

#include "core/base/text.h"
#include "core/rules/check/lowering.h"

namespace zermelo::rules {

void Lowering::Flow::End() {
  assigned.assign(assigned.size(), true);
  ended = true;
}

void Lowering::Flow::Meet(const Flow& other) {
  for (size_t i = 0; i < assigned.size(); ++i) assigned[i] = assigned[i] && other.assigned[i];
  ended = ended && other.ended;
}

void Lowering::Block(const Node& block) {
  types_.Step(0, frame().locals.size() / 8);  // For keeping track of the Flow.
  for (const Node& statement : block.children) Statement(statement);
}

void Lowering::Statement(const Node& node) {
  const Visit visit(*this, node);
  switch (node.kind) {
    case Syntax::kEvaluate:
      if (node[0].kind != Syntax::kText) Discard(node[0]);
      break;
    case Syntax::kAssign:
      Assignment(node);
      break;
    case Syntax::kUpdate:
      Update(node);
      break;
    case Syntax::kIf:
      If(node);
      break;
    case Syntax::kFor:
      For(node);
      break;
    case Syntax::kWhile:
      While(node);
      break;
    case Syntax::kBreak:
    case Syntax::kContinue:
      LeaveLoop(node.kind == Syntax::kBreak);
      break;
    case Syntax::kReturn:
      frame().on_return(node[0].absent() ? None() : Value(node[0]));
      frame().flow.End();
      break;
    case Syntax::kAssert:
      Assert(node);
      break;
    case Syntax::kYield:
      Yield(node);
      break;
    case Syntax::kYieldFrom:
      Each(Lazy(node[0]), frame().on_yield);
      break;
    default:
      Declaration(node);
  }
}

// A statement that is only a value. Where that can do nothing, a word has been forgotten.
void Lowering::Discard(const Node& node) {
  const Operand value = Lazy(node);
  if (node.kind != Syntax::kCall) {
    if (value.kind() == Kind::kOutcome)
      Fail("this outcome is never given; write return in front of it");
    return;
  }
  const Node& callee = node[0];
  const bool is_builtin = callee.kind == Syntax::kName && !file_.Defines(callee.text);
  if (value.kind() == Kind::kMove && callee.kind == Syntax::kName) {
    Fail("this move is never offered; write yield in front of it");
  }
  if (value.stream)
    Fail("this generator never runs; write yield from in front of it, or a for loop");
  if (is_builtin && (callee.text == "put" || callee.text == "sorted")) {
    Fail(fmt::format("{0} gives a new list and changes nothing; write items = {0}(items, ...)",
                     callee.text));
  }
}

void Lowering::Yield(const Node& node) {
  const Operand value = Lazy(node[0]);
  if (value.stream)
    Fail(
        "this yields a whole generator; write yield from for each of its items, or list(...) for "
        "all as one");
  frame().on_yield(value);
}

void Lowering::Assignment(const Node& node) {
  if (const Node* call = ParameterCall(node); file_.hidden.contains(call)) {
    DeclareParameter(node, *call);
    return;
  }
  const Node& expression = node.children.back();
  if (expression.kind == Syntax::kCall && expression[0].kind == Syntax::kAttribute &&
      expression[0].text == "append") {
    Fail(
        "append changes the list and gives None; call it on a line of its own, or write items = "
        "items + [x]");
  }
  const Operand given = Lazy(expression);
  if (const Def* def = frame().def; given.stream && IsPlainAssignment(node) && def != nullptr &&
                                    def->single_use.contains(node[0].text)) {
    frame().locals[def->locals.at(node[0].text)] = given;
    return;
  }
  const bool unpacks = node.children.size() == 2 &&
                       (node[0].kind == Syntax::kTuple || node[0].kind == Syntax::kList);
  const Operand value = unpacks ? Drained(given) : Solid(given);
  if (IsPlainAssignment(node)) {
    AssignName(node[0].text, value, /*is_fresh=*/expression.kind == Syntax::kBinary);
    return;
  }
  const Operand kept = Snapshot(value);
  for (size_t i = 0; i + 1 < node.children.size(); ++i) Assign(node[i], kept);
}

void Lowering::Assign(const Node& target, const Operand& value) {
  const Visit visit(*this, target);
  if (target.kind == Syntax::kName) {
    AssignName(target.text, value);
  } else if (target.kind == Syntax::kStar) {
    Assign(target[0], value);
  } else if (target.kind == Syntax::kIndex) {
    RefuseShared(target[0]);
    if (target.children.size() > 2) Fail("give one index at a time: grid[row][column]");
    const Operand list = Value(target[0]);
    AssignItem(list, Value(target[1]), value);
  } else {
    const Operands items = Unpack(target, Snapshot(value));
    for (size_t i = 0; i < items.size(); ++i) Assign(target[i], items[i]);
  }
}

// A fresh value is one that nothing else refers to.
void Lowering::AssignName(const std::string& name, const Operand& value, bool is_fresh) {
  Cell* cell = nullptr;
  size_t index = 0;
  if (frame().def == nullptr) {
    index = file_.variables.at(name);
    cell = globals_[index];
  } else {
    index = frame().def->locals.at(name);
    cell = frame().memory->locals[index];
  }
  // The usual name for what is not wanted may take anything, and then cannot be used.
  if (name == "_" && !types_.Agree(cell->type(), value.type)) Widen(*cell, {Kind::kMixed}, name);
  const std::string what = frame().is_builtin ? "the items" : "the variable " + Quote(name);
  if (frame().def == nullptr) {
    SetGlobal(static_cast<uint32_t>(index), value, what);
    return;
  }
  frame().flow.assigned[index] = true;
  const Register target = frame().locals[index].reg;
  if (is_fresh && value.type.is_int() && out_->Redirect(value.reg, target)) {
    Widen(*cell, value.type, what);
  } else {
    Store(*cell, target, value, what);
  }
}

void Lowering::SetGlobal(uint32_t slot, const Operand& value, std::string_view what) {
  Widen(*globals_[slot], value.type, what);
  Emit({.op = Op::kSetGlobal, .b = slot, .c = Box(value)});
}

void Lowering::AssignItem(const Operand& list, const Operand& index, const Operand& item) {
  const Operand changed = Unwrap(list);
  if (changed.is_never()) return;
  if (changed.kind() != Kind::kList) {
    Fail(
        fmt::format("only a list's items can be changed, and this is {}; change a copy made with "
                    "list(...), or use put",
                    NameOf(changed)));
  }
  Widen(*changed.type.item, item.type, "a list's items");
  Run({}, Routine::kSetItem, {changed, Expect(Kind::kInt, index, "an index"), item});
}

// A value for each of the targets.
Operands Lowering::Unpack(const Node& targets, const Operand& value) {
  const auto count = std::ssize(targets.children);
  const auto star =
      std::ranges::find(targets.children, Syntax::kStar, &Node::kind) - targets.children.begin();
  const Operand whole = Unwrap(value);
  if (whole.kind() == Kind::kTuple && star == count && !whole.type.members->empty()) {
    if (std::ssize(*whole.type.members) == count) return Members(whole);
    Fail(fmt::format("{} cannot be unpacked into {} names", NameOf(whole), count));
  }
  if (whole.kind() == Kind::kTuple && star < count && std::ssize(*whole.type.members) >= count) {
    Operands members = Members(whole);
    const auto first = members.begin() + star;
    const auto last = members.end() - (count - star - 1);
    *first = Collect(Tuple({first, last}));
    members.erase(first + 1, last);
    return members;
  }
  const Operand list = AsList(whole);
  Operands items(count, Never());
  if (list.is_never()) return items;
  const Type item = list.type.item->type();
  Run({}, Routine::kUnpack,
      {list, Int(star < count ? count - 1 : count), star < count ? None() : Int(count)});
  for (int64_t i = 0; i < count; ++i) {
    if (i == star) {
      const Operand stop = i + 1 == count ? None() : Int(i + 1 - count);
      items[i] = Collect(Run(list.type, Routine::kSlice, {list, Int(i), stop, None()}));
    } else {
      items[i] = Produce(item, Op::kItem, list.reg, Int(i < star ? i : i - count).reg);
    }
  }
  return items;
}

void Lowering::Update(const Node& node) {
  const Node& target = node[0];
  if (target.kind == Syntax::kName) {
    if (const Def* def = frame().def; def != nullptr && !frame().is_builtin) {
      if (file_.variables.contains(target.text) &&
          !frame().flow.assigned[def->locals.at(target.text)] &&
          frame().memory->locals[def->locals.at(target.text)]->type().is_never()) {
        target.place.Fail(
            fmt::format("{} is a top-level value, which is read-only in a function; "
                        "use another name, or make it a field of State",
                        Quote(target.text)));
      }
    }
    const Operand old = Value(target);
    if (old.kind() == Kind::kSet) CheckSetUpdate(target, node.text);
    AssignName(target.text, Updated(node.text, old, node[1]), /*is_fresh=*/true);
    return;
  }
  const Visit visit(*this, target);
  RefuseShared(target[0]);
  if (target.children.size() > 2) Fail("give one index at a time: grid[row][column]");
  const Operand list = Value(target[0]);
  const Operand index = Value(target[1]);
  const Operand old = Index(list, index);
  const Visit change(*this, node);
  AssignItem(list, index, Updated(node.text, old, node[1]));
}

// A list is changed in place, as others may share it.
Operand Lowering::Updated(const std::string& operation, const Operand& old, const Node& change) {
  if (old.kind() != Kind::kList) return Binary(operation, old, Value(change));
  Operand list = Unwrap(old);
  if (operation != "+") {
    return Run(list.type, Routine::kRefill, {list, Binary(operation, list, Value(change))});
  }
  const Operand added = Lazy(change);
  if (added.stream) {
    // It may look at the list as that grows.
    Each(added, [&](const Operand& item) { ChangeList("append", list, {item}); });
    return list;
  }
  const Operand more = AsList(added);
  if (more.is_never()) return Never();
  Widen(*list.type.item, more.type.item->type(), "a list's items");
  return Run(list.type, Routine::kExtend, {list, more});
}

// Catches the plain cases early. The rest are caught when they run.
void Lowering::RefuseShared(const Node& list) {
  if (list.kind == Syntax::kIndex) {
    RefuseShared(list[0]);
  } else if (list.kind == Syntax::kAttribute) {
    list.place.Fail(
        fmt::format("State fields are read-only; change a copy, list(s.{0}), or write "
                    "move(label, {0}=put(s.{0}, i, x))",
                    list.text));
  } else if (list.kind == Syntax::kName && frame().def != nullptr && !frame().is_builtin &&
             file_.variables.contains(list.text) && !LocalName(list.text)) {
    list.place.Fail(
        fmt::format("top-level values are read-only in a function; change a copy, list({}), or use "
                    "put; for a memo, build the whole table at the top level",
                    list.text));
  } else if (list.kind == Syntax::kName && frame().def != nullptr && context_.scope == nullptr) {
    const NameMap<const Node*>& aliases = frame().def->field_aliases;
    if (const auto alias = aliases.find(list.text); alias != aliases.end()) {
      Fail(
          fmt::format("{0} is the field itself, and State fields are read-only; make it a copy: "
                      "{0} = list(s.{1})",
                      list.text, alias->second->text));
    }
  }
}

void Lowering::If(const Node& node) {
  const Label done = out_->NewLabel();
  const Flow before = frame().flow;
  Flow after = before;
  after.End();
  for (size_t i = 0; i + 1 < node.children.size(); i += 2) {
    const Label otherwise = out_->NewLabel();
    Branch(node[i], false, otherwise);
    Block(node[i + 1]);
    if (i + 3 < node.children.size() || !node.children.back().children.empty()) Jump(done);
    after.Meet(std::exchange(frame().flow, before));
    out_->Put(otherwise);
  }
  Block(node.children.back());
  frame().flow.Meet(after);
  out_->Put(done);
}

void Lowering::For(const Node& node) {
  const Loop loop{out_->NewLabel(), out_->NewLabel()};
  const Flow before = frame().flow;
  bool is_left = false;
  Each(Lazy(node[1]), [&](const Operand& item) {
    Assign(node[0], item);
    frame().loops.push_back(loop);
    Block(node[2]);
    is_left = frame().loops.back().is_left;
    frame().loops.pop_back();
    out_->Put(loop.next);
  });
  frame().flow = before;
  Block(node[3]);
  if (is_left) frame().flow = before;
  out_->Put(loop.exit);
}

void Lowering::While(const Node& node) {
  const Loop loop{out_->NewLabel(), out_->NewLabel()};
  const Label top = out_->NewLabel();
  const Label otherwise = out_->NewLabel();
  const Flow before = frame().flow;
  const bool is_endless = node[0].kind == Syntax::kConstant && node[0].text == "True";
  out_->Put(top);
  if (!is_endless) Branch(node[0], false, otherwise);
  frame().loops.push_back(loop);
  Block(node[1]);
  const bool is_left = frame().loops.back().is_left;
  frame().loops.pop_back();
  out_->Put(loop.next);
  Jump(top, Op::kLoop);
  out_->Put(otherwise);
  frame().flow = before;
  Block(node[2]);
  if (is_endless) frame().flow.End();
  if (is_left) frame().flow = before;
  out_->Put(loop.exit);
}

void Lowering::LeaveLoop(bool is_break) {
  Loop& loop = frame().loops.back();
  loop.is_left = loop.is_left || is_break;
  Jump(is_break ? loop.exit : loop.next);
  frame().flow.End();
}

void Lowering::Assert(const Node& node) {
  const Label holds = out_->NewLabel();
  Branch(node[0], true, holds);
  const Operand message = node[1].absent() ? Text("this assertion fails") : Written(Value(node[1]));
  const Reason reason = frame().def == nullptr ? Reason::kBadSetting : Reason::kBadRules;
  Emit({.op = Op::kFail, .b = message.reg, .c = static_cast<uint32_t>(reason)});
  out_->Put(holds);
}

}  // namespace zermelo::rules
