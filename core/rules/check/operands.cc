// Changes a value from one form to another.

#include <fmt/core.h>

#include "core/rules/check/lowering.h"

namespace zermelo::rules {
namespace {

std::string_view AdviceOnMixing(std::string_view what, const Type& a, const Type& b) {
  if ((a.kind == Kind::kOutcome && b.is_int()) || (b.kind == Kind::kOutcome && a.is_int())) {
    return "; a game has either outcomes such as WIN, or scores";
  }
  if (what.starts_with("the variable")) return "; give this one another name";
  return what.find("tuple") != std::string_view::npos ? "; unpack it instead: a, b = pair"
                                                      : "; convert one of them";
}

}  // namespace

Operand Lowering::InPieces(const Type& type, Operands pieces) {
  return {.type = type, .pieces = std::make_shared<const Operands>(std::move(pieces))};
}

Operand Lowering::Tuple(Operands members) {
  std::vector<Type> types;
  for (const Operand& member : members) types.push_back(member.type);
  return InPieces(Type::TupleOf(std::move(types)), std::move(members));
}

Register Lowering::Box(const Operand& value) {
  if (value.stream) return Box(Solid(value));
  if (!value.pieces) return value.reg;
  types_.Contains(value.type, Kind::kMixed);  // Refuses a type that is too large.
  Object::Kind kind = Object::Kind::kTuple;
  if (value.kind() == Kind::kRange) kind = Object::Kind::kRange;
  if (value.kind() == Kind::kList) kind = Object::Kind::kList;
  return ProduceFromList(value.type, Op::kPack, static_cast<uint32_t>(kind), *value.pieces).reg;
}

// Of a tuple, a range or a State.
Operand Lowering::Member(const Operand& whole, size_t index) {
  if (whole.pieces) return (*whole.pieces)[index];
  Type type{Kind::kInt};
  if (whole.kind() == Kind::kTuple) type = (*whole.type.members)[index];
  if (whole.kind() == Kind::kState && index < program_->fields.size()) {
    type = TypeOf(program_->fields[index].type, (*file_.state)[index]);
  }
  return Produce(type, Op::kMember, whole.reg, static_cast<uint32_t>(index));
}

Operands Lowering::Members(const Operand& whole) {
  size_t count = whole.kind() == Kind::kRange ? 3 : program_->fields.size() + 1;
  if (whole.kind() == Kind::kTuple) count = whole.type.members->size();
  types_.Step(0, 8 * count);  // Steps stand for memory too, and an Operand is large.
  Operands members;
  for (size_t i = 0; i < count; ++i) members.push_back(Member(whole, i));
  return members;
}

// The same value, safe from later assignments.
Operand Lowering::Snapshot(const Operand& value) {
  Operand copy = value;
  if (value.pieces) {
    types_.Contains(value.type, Kind::kMixed);  // Refuses a type that is too large.
    Operands pieces;
    for (const Operand& piece : *value.pieces) pieces.push_back(Snapshot(piece));
    copy.pieces = std::make_shared<const Operands>(std::move(pieces));
  } else if (value.is_variable) {
    copy.reg = Produce(value.type, Op::kCopy, value.reg).reg;
    copy.is_variable = false;
  }
  return copy;
}

// Refuses a generator. A list in its place would be worked out too early, and never be used up.
Operand Lowering::Solid(const Operand& value) {
  if (!value.stream) return value;
  const Place& place =
      value.node == nullptr || frame().is_builtin ? context_.place : value.node->place;
  place.Fail(
      "a generator can only be looped over, once and in one place; write list(...) around it to "
      "keep its items");
}

// For where Python too runs a generator to its end at once.
Operand Lowering::Drained(const Operand& value) { return value.stream ? Collect(value) : value; }

// A value that may be None is checked when it is used as anything else.
Operand Lowering::Unwrap(const Operand& value) {
  if (!value.type.optional) return value;
  Emit({.op = Op::kRefuse,
        .b = value.reg,
        .c = None().reg,
        .d = Text("a value here is None; test it with 'is None' first, or return a value on "
                  "every path")
                 .reg});
  Operand present = value;
  present.type.optional = false;
  return present;
}

Operand Lowering::Expect(Kind kind, const Operand& value, std::string_view what) {
  Operand present = Unwrap(Solid(value));
  if (present.is_never() || present.kind() == kind ||
      (kind == Kind::kInt && present.type.is_int())) {
    return present;
  }
  Fail(fmt::format("{} must be {}, not {}", what, Shape{kind}.ToString(), NameOf(present)));
}

void Lowering::Store(Cell& cell, Register target, const Operand& value, std::string_view what) {
  Widen(cell, value.type, what);
  Emit({.op = Op::kCopy, .a = target, .b = Box(value)});
}

void Lowering::Widen(Cell& cell, const Type& type, std::string_view what) {
  const Type known = cell.type();
  if (types_.Agree(known, type) || known.kind == Kind::kMixed || type.kind == Kind::kMixed ||
      types_.Contains(known, Kind::kMixed) || types_.Contains(type, Kind::kMixed)) {
    if (types_.Widen(cell, type)) return;
  }
  Fail(fmt::format("{} must keep to one type, but here is {} and elsewhere {}{}", what,
                   types_.Name(type), types_.Name(known), AdviceOnMixing(what, known, type)));
}

// Of a field, a parameter or an outside variable.
Type Lowering::TypeOf(DatumType type, const Node& declaration) {
  if (type.lists == 0) return {ShapeOf(type).kind};
  Cell*& item = declared_lists_[{&declaration, type.lists}];
  if (item == nullptr) item = &types_.NewCell();
  Widen(*item, TypeOf({type.leaf, type.lists - 1}, declaration), "a list's items");
  return Type::ListOf(*item);
}

// The type of a list that the current expression makes.
Type Lowering::NewList(std::span<const Type> items, const Node* operand) {
  Cell& cell = CellFor(Use::kItems, operand);
  for (const Type& item : items) Widen(cell, item, "a list's items");
  return Type::ListOf(cell);
}

// Something that can be read as a list, which is copied only if need be. May give kNever.
Operand Lowering::AsList(const Operand& iterable) {
  Operand items = Unwrap(iterable);
  if (items.is_never()) return items;
  if (items.kind() == Kind::kList)
    return {.type = items.type, .reg = Box(items), .is_variable = items.is_variable};
  if (items.kind() != Kind::kTuple) return Collect(items);
  Cell& item = CellFor(Use::kTupleItems, items.node);
  for (const Type& member : *items.type.members) {
    Widen(item, member, "the items of a tuple that is used like a list");
  }
  return {.type = Type::ListOf(item), .reg = Box(items), .is_variable = items.is_variable};
}

// A new list or tuple of the items. May give kNever.
Operand Lowering::Collect(const Operand& iterable, Object::Kind kind) {
  const Operand items = Unwrap(iterable);
  if (items.is_never()) return Never();
  const auto copy = [&](const Operand& from, const Type& item) {
    return Run(NewList({&item, 1}, items.node), Routine::kCopy,
               {from, Int(static_cast<int>(kind))});
  };
  if (items.kind() == Kind::kSet) return copy(items, {Kind::kInt});
  if (items.kind() == Kind::kList || items.kind() == Kind::kTuple) {
    const Operand list = AsList(items);
    return copy(list, list.type.item->type());
  }
  const Type type = NewList({}, items.node);
  Operand list;
  if (items.kind() == Kind::kRange) {
    Widen(*type.item, {Kind::kInt}, "a list's items");
    list = Run(type, Routine::kRangeToList, Members(items));
  } else {
    list = ProduceFromList(type, Op::kPack, static_cast<uint32_t>(Object::Kind::kList), {});
    Each(items, [&](const Operand& item) { ChangeList("append", list, {item}); });
  }
  return kind == Object::Kind::kList ? list : copy(list, type.item->type());
}

Operand Lowering::AsSet(const Operand& iterable) {
  Operand items = Unwrap(iterable);
  if (items.kind() == Kind::kSet) return items;
  const Operand list = AsList(items);
  if (list.is_never()) return Never();
  if (const Type item = list.type.item->type(); !item.is_int() && item.kind != Kind::kNever) {
    Fail(fmt::format("a set holds only ints, not {}; use a list, or number the items",
                     types_.Name(item)));
  }
  return Run({Kind::kSet}, Routine::kToSet, {list});
}

// str(value)
Operand Lowering::Written(const Operand& value, bool as_repr) {
  if (value.kind() == Kind::kText && !value.type.optional && !as_repr) return value;
  if (types_.Contains(value.type, Kind::kMove) || types_.Contains(value.type, Kind::kMixed)) {
    Fail(fmt::format("{} cannot be written as text", NameOf(value)));
  }
  // The text of a State has its turn, and can be compared.
  if (types_.Contains(value.type, Kind::kState)) found_.compares_states = true;
  program_->shapes.push_back(types_.Settle(value.type));
  return Run({Kind::kText}, Routine::kStr,
             {value, Int(std::ssize(program_->shapes) - 1), Truth(as_repr)});
}

}  // namespace zermelo::rules
