// Makes lists, tuples, sets and dicts, turns one into another, and searches them.

#pragma once

#include <span>

#include "core/rules/infer/checker.h"

namespace zermelo::rules::infer {

// The type of a list that the current expression makes.
Type NewListType(Checker& c, std::span<const Type> items, const Node* operand = nullptr);

// What `star`, which is one of `items`, spreads out. It is safe from the calls in those after it.
Value Starred(Checker& c, std::span<const Node> items, const Node& star);
// `[a, *b]` or `(a, *b)`.
Value Display(Checker& c, std::span<const Node> items, Object::Kind kind);

// A list of the `values` of `items`, with those that have a '*' spread out.
Value Gather(Checker& c, std::span<const Node> items, const Values& values);

void AppendItem(Checker& c, const Value& list, const Value& item);
void AppendEach(Checker& c, const Value& list, const Value& iterable);

// Something that can be read as a list, which is copied only if need be. May give kNever.
Value AsList(Checker& c, const Value& iterable);

// A new list or tuple of the items. May give kNever.
Value Collect(Checker& c, const Value& iterable, Object::Kind kind = Object::Kind::kList);

// The type of a set of ints that the current expression makes, or kMixed if it must be general.
Type NewSetType(Checker& c);
// A new set or frozenset of the items.
Value CollectSet(Checker& c, const Value& iterable, Class type = Class::kSet);
// `{a, *b}`, `{a: b, **c}` and `{a: b for ...}`.
Value SetDisplay(Checker& c, const Node& node);
Value DictDisplay(Checker& c, const Node& node);
Value DictComprehension(Checker& c, const Node& node);

// REQUIRES: `list` is of Kind::kList.
Value ItemOf(Checker& c, const Value& list, const Value& index);

// How often `wanted` is in `whole` if `counts`, and otherwise its first index or -1.
Value Search(Checker& c, const Value& whole, const Value& wanted, bool counts);

}  // namespace zermelo::rules::infer
