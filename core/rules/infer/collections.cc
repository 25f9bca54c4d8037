#include "core/rules/infer/collections.h"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <span>
#include <utility>

#include "core/rules/infer/conditions.h"
#include "core/rules/infer/dynamic.h"
#include "core/rules/infer/expressions.h"
#include "core/rules/infer/loops.h"
#include "core/rules/infer/operators.h"
#include "core/rules/infer/slips.h"
#include "core/rules/infer/values.h"

namespace zermelo::rules::infer {

Type NewListType(Checker& c, std::span<const Type> items, const Node* operand) {
  TypeVariable& variable = c.VariableFor(Use::kItems, operand);
  for (const Type& item : items) c.types.Widen(variable, item);
  return Type::ListOf(variable);
}

Value Starred(Checker& c, std::span<const Node> items, const Node& star) {
  const Value value = Unwrap(c, Drained(c, CheckLazy(c, star[0])));
  bool may_change = false;
  for (const Node& later : items.subspan(&star - items.data() + 1)) {
    Walk(later, [&](const Node& node) {
      c.types.Step();
      may_change = may_change || node.kind == Syntax::kCall;
    });
  }
  return may_change && (value.kind() == Kind::kList || value.type.is_any()) ? Collect(c, value)
                                                                            : value;
}

Value Display(Checker& c, std::span<const Node> items, Object::Kind kind) {
  Values values;
  bool is_counted = true;
  for (const Node& item : items) {
    const bool is_star = item.kind == Syntax::kStar;
    values.push_back(is_star ? Starred(c, items, item) : Check(c, item));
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
  return Add(c, {Operation::kObject, NewListType(c, types), ObjectForm(Object::Kind::kList)},
             members);
}

Value Gather(Checker& c, std::span<const Node> items, const Values& values) {
  Value list = Add(c, {Operation::kObject, NewListType(c, {}), ObjectForm(Object::Kind::kList)});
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
  c.types.Widen(*list.type.item, item.type);
  Run(c, {Kind::kNever, true}, Routine::kAppend, {list, item});
}

void AppendEach(Checker& c, const Value& list, const Value& iterable) {
  ForEach(c, iterable, [&](const Value& item) { AppendItem(c, list, item); });
}

Value AsList(Checker& c, const Value& iterable) {
  Value items = Unwrap(c, iterable);
  if (items.is_never()) return items;
  if (items.kind() == Kind::kList) return {items.type, items.term};
  if (items.type.is_any())
    return Run(c, NewListType(c, {&items.type, 1}, items.node), Routine::kListed, {items});
  if (items.kind() != Kind::kTuple) return Collect(c, items);
  TypeVariable& item = c.VariableFor(Use::kTupleItems, items.node);
  for (const Type& member : *items.type.members) {
    c.types.Widen(item, member);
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
    c.types.Widen(*type.item, {Kind::kInt});
    list = Run(c, type, Routine::kRangeToList, Members(c, items));
  } else {
    list = Add(c, {Operation::kObject, type, ObjectForm(Object::Kind::kList)});
    AppendEach(c, list, items);
  }
  return kind == Object::Kind::kList ? list : copy(list, type.item->type());
}

Type NewSetType(Checker& c) {
  TypeVariable& origin = c.VariableFor(Use::kSet);
  return origin.type().is_any() ? Type{Kind::kMixed} : Type{.kind = Kind::kSet, .item = &origin};
}

Value CollectSet(Checker& c, const Value& iterable, Class type) {
  const Type made = NewSetType(c);
  const Value items = Unwrap(c, iterable);
  if (items.kind() == Kind::kSet && !made.is_any()) return View(c, items, made);
  Value list = items.type.is_any() ? items : AsList(c, items);
  if (list.is_never()) return list;
  const Type item = list.type.is_any() ? list.type : list.type.item->type();
  if (!made.is_any() && !item.optional && (item.kind == Kind::kInt || item.kind == Kind::kNever))
    return Run(c, made, Routine::kToSet, {list});
  c.types.Escape(item);
  return Run(c, {Kind::kMixed}, Routine::kNewSet,
             {list, Constant(c, WordOf(type), {Kind::kMixed})});
}

Value SetDisplay(Checker& c, const Node& node) {
  if (node.children.size() != 1 || node[0].kind == Syntax::kStar)
    return CollectSet(c, Display(c, node.children, Object::Kind::kList));
  const Value member = Check(c, node[0]);
  const Type made = NewSetType(c);
  if (made.is_any() || member.kind() != Kind::kInt || member.type.optional)
    return CollectSet(c, Tuple(c, {member}));
  return Run(c, made, Routine::kSetOf, {member});
}

Value DictDisplay(Checker& c, const Node& node) {
  Values entries;
  for (const Node& entry : node.children) {
    entries.push_back(entry.kind == Syntax::kTuple ? Check(c, entry[0]) : Unset(c));
    entries.push_back(Check(c, entry.children.back()));
  }
  return RunOnAnything(c, Routine::kDictOf,
                       {NewObject(c, ObjectForm(Object::Kind::kTuple), entries)});
}

Value DictComprehension(Checker& c, const Node& node) {
  Value dict = RunOnAnything(c, Routine::kDictOf, {Tuple(c, {})});
  ForEach(c, CheckLazy(c, node[0]), [&](const Value& entry) {
    if (entry.is_never()) return;
    RunOnAnything(c, Routine::kSetSubscript,
                  {dict, Index(c, entry, Int(c, 0)), Index(c, entry, Int(c, 1))});
  });
  return dict;
}

Value ItemOf(Checker& c, const Value& list, const Value& index) {
  return Add(c, {Operation::kItem, list.type.item->type()}, {list, index});
}

Value Search(Checker& c, const Value& whole, const Value& wanted, bool counts) {
  if (whole.kind() == Kind::kText) {
    return Run(c, {Kind::kInt}, counts ? Routine::kCountText : Routine::kFindText,
               {whole, Expect(c, Kind::kText, wanted, "what is looked for in a string")});
  }
  Value list = AsList(c, whole);
  if (list.is_never()) return list;
  const Type item = list.type.item->type();
  CheckComparable(c, wanted.type, item);
  MeetInstances(c, wanted, list);
  MeetInstances(c, {item}, wanted);
  if (item.kind == Kind::kInt && wanted.kind() == Kind::kInt)
    return Run(c, {Kind::kInt}, counts ? Routine::kCount : Routine::kFind, {list, wanted});
  return Run(c, {Kind::kInt}, counts ? Routine::kCountAnything : Routine::kFindAnything,
             {list, wanted});
}

}  // namespace zermelo::rules::infer
