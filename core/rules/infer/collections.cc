#include "core/rules/infer/collections.h"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <span>
#include <utility>

#include "core/rules/infer/conditions.h"
#include "core/rules/infer/expressions.h"
#include "core/rules/infer/loops.h"
#include "core/rules/infer/values.h"

namespace zermelo::rules::infer {

Type NewListType(Checker& c, std::span<const Type> items, const Node* operand) {
  TypeVariable& variable = c.VariableFor(Use::kItems, operand);
  for (const Type& item : items) Widen(c, variable, item, "a list's items");
  return Type::ListOf(variable);
}

Value Display(Checker& c, std::span<const Node> items, Object::Kind kind) {
  Values values;
  bool is_counted = true;
  for (const Node& item : items) {
    const bool is_star = item.kind == Syntax::kStar;
    values.push_back(is_star ? Unwrap(c, Drained(c, CheckLazy(c, item[0]))) : Check(c, item));
    is_counted = is_counted && (!is_star || values.back().kind() == Kind::kTuple);
  }
  if (!is_counted) {
    const Value list = Gather(c, items, values);
    return kind == Object::Kind::kList ? list : Collect(c, list, kind);
  }
  Values members;
  for (size_t i = 0; i < items.size(); ++i) {
    if (items[i].kind == Syntax::kStar) {
      const Visit visit(c, items[i]);
      std::ranges::copy(Members(c, values[i]), std::back_inserter(members));
    } else {
      members.push_back(values[i]);
    }
  }
  if (kind == Object::Kind::kTuple) return Tuple(c, std::move(members));
  std::vector<Type> types;
  std::ranges::transform(members, std::back_inserter(types), &Value::type);
  return Add(c, {Operation::kList, NewListType(c, types)}, members);
}

Value Gather(Checker& c, std::span<const Node> items, const Values& values) {
  Value list = Add(c, {Operation::kList, NewListType(c, {})});
  for (size_t i = 0; i < items.size(); ++i) {
    if (items[i].kind == Syntax::kStar) {
      AppendEach(c, list, values[i]);
    } else {
      AppendItem(c, list, Solid(c, values[i]));
    }
  }
  return list;
}

void AppendItem(Checker& c, const Value& list, const Value& item) {
  Widen(c, *list.type.item, item.type, "a list's items");
  Run(c, {Kind::kNever, true}, Routine::kAppend, {list, item});
}

void AppendEach(Checker& c, const Value& list, const Value& iterable) {
  ForEach(c, iterable, [&](const Value& item) { AppendItem(c, list, item); });
}

Value AsList(Checker& c, const Value& iterable) {
  Value items = Unwrap(c, iterable);
  if (items.is_never()) return items;
  if (items.kind() == Kind::kList) return {items.type, items.term};
  if (items.kind() != Kind::kTuple) return Collect(c, items);
  TypeVariable& item = c.VariableFor(Use::kTupleItems, items.node);
  for (const Type& member : *items.type.members) {
    Widen(c, item, member, "the items of a tuple that is used like a list");
  }
  return Add(c, {Operation::kView, Type::ListOf(item)}, {items});
}

Value Collect(Checker& c, const Value& iterable, Object::Kind kind) {
  const Value items = Unwrap(c, iterable);
  if (items.is_never()) return Never(c);
  const auto copy = [&](const Value& from, const Type& item) {
    return Run(c, NewListType(c, {&item, 1}, items.node), Routine::kCopy,
               {from, Int(c, static_cast<int>(kind))});
  };
  if (items.kind() == Kind::kSet) return copy(items, {Kind::kInt});
  if (items.kind() == Kind::kList || items.kind() == Kind::kTuple) {
    const Value list = AsList(c, items);
    return copy(list, list.type.item->type());
  }
  const Type type = NewListType(c, {}, items.node);
  Value list;
  if (items.kind() == Kind::kRange) {
    Widen(c, *type.item, {Kind::kInt}, "a list's items");
    list = Run(c, type, Routine::kRangeToList, Members(c, items));
  } else {
    list = Add(c, {Operation::kList, type});
    AppendEach(c, list, items);
  }
  return kind == Object::Kind::kList ? list : copy(list, type.item->type());
}

Value AsSet(Checker& c, const Value& iterable) {
  Value items = Unwrap(c, iterable);
  if (items.kind() == Kind::kSet) return items;
  const Value list = AsList(c, items);
  if (list.is_never()) return Never(c);
  if (const Type item = list.type.item->type(); !item.is_int() && item.kind != Kind::kNever) {
    c.Fail(fmt::format("a set holds only ints, not {}; use a list, or number the items",
                       c.types.Name(item)));
  }
  return Run(c, {Kind::kSet}, Routine::kToSet, {list});
}

Value ItemOf(Checker& c, const Value& list, const Value& index) {
  return Add(c, {Operation::kItem, list.type.item->type()}, {list, index});
}

Value Search(Checker& c, const Value& whole, const Value& wanted, bool counts) {
  if (whole.kind() == Kind::kText) {
    return Run(c, {Kind::kInt}, counts ? Routine::kCountText : Routine::kFindText,
               {whole, Expect(c, Kind::kText, wanted, "what is looked for in a string")});
  }
  const Value list = AsList(c, whole);
  CheckComparable(c, wanted.type, list.type.item->type());
  return Run(c, {Kind::kInt}, counts ? Routine::kCount : Routine::kFind, {list, wanted});
}

}  // namespace zermelo::rules::infer
