#include "core/rules/infer/types.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/rules/limits.h"
#include "core/rules/syntax/source.h"

namespace zermelo::rules::infer {
namespace {

bool IsSequence(const Type& type) { return type.kind == Kind::kList || type.kind == Kind::kTuple; }

bool AreTuplesOfOneLength(const Type& a, const Type& b) {
  return a.members && b.members && a.members->size() == b.members->size();
}

std::vector<Type> Inside(const Type& type) {
  if (type.kind == Kind::kList) return {type.item->type()};
  return type.members ? *type.members : std::vector<Type>();
}

// Counts the types inside it off `room`.
bool Fits(const Type& type, int depth, int& room) {
  if (--room < 0 || depth < 0) return false;
  if (type.kind == Kind::kList) return Fits(type.item->type(), depth - 1, room);
  return !type.members || std::ranges::all_of(*type.members, [&](const Type& member) {
    return Fits(member, depth - 1, room);
  });
}

bool AreSame(const Type& a, const Type& b) {
  if (a.kind != b.kind || a.optional != b.optional) return false;
  if (a.item != nullptr || b.item != nullptr)
    return a.item != nullptr && b.item != nullptr && &a.item->Root() == &b.item->Root();
  return a.members == b.members || std::ranges::equal(*a.members, *b.members, AreSame);
}

}  // namespace

TypeVariable& TypeVariable::Root() {
  TypeVariable* root = this;
  while (root->merged_into != nullptr) root = root->merged_into;
  for (TypeVariable* variable = this; variable != root;)
    variable = std::exchange(variable->merged_into, root);
  return *root;
}

void Types::Step(int depth, size_t steps) {
  if (depth > kMostTypeDepth) {
    throw Fault(fmt::format("this nests lists or tuples past the limit of {} deep", kMostTypeDepth),
                Reason::kLimitPassed);
  }
  steps_ += steps;
  if (steps_ > kMostCheckingSteps) {
    throw Fault(fmt::format("checking the types passes the limit of {} steps; simplify the rules",
                            kMostCheckingSteps),
                Reason::kLimitPassed);
  }
}

bool Types::IsTooLarge(const Type& type) {
  constexpr int kMostKnownDepth = 6;
  constexpr int kMostKnownTypes = 5000;
  int room = kMostKnownTypes;
  const bool fits = Fits(type, kMostKnownDepth, room);
  Step(0, kMostKnownTypes - room);
  return !fits;
}

void Types::Widen(TypeVariable& variable, const Type& type, int depth) {
  const Type before = variable.type();
  Type wider = before;
  if (before.is_any() || type.is_any()) {
    wider = {Kind::kMixed};
  } else {
    Join(wider, type, depth);
  }
  if (!AreSame(before, variable.type())) {  // It is inside itself.
    Widen(variable, wider, depth + 1);
    return;
  }
  variable.Root().own_type = wider;
  if (wider.is_any() || IsTooLarge(wider)) {
    variable.Root().own_type = {Kind::kMixed};
    for (const Type& lost : {before, type, wider}) Escape(lost, /*lists_too=*/true, depth);
  }
  changed_ = changed_ || !AreSame(before, variable.type());
}

void Types::Escape(const Type& type, bool lists_too, int depth) {
  Step(depth);
  if (type.kind == Kind::kState) Raise(states_escape_);
  if (type.item != nullptr && (lists_too || type.kind == Kind::kSet)) {
    if (!type.item->type().is_any()) Widen(*type.item, {Kind::kMixed}, depth + 1);
    return;
  }
  for (const Type& inner : Inside(type)) Escape(inner, lists_too, depth + 1);
}

void Types::Join(Type& type, const Type& other, int depth) {
  Step(depth);
  const bool optional = type.optional || other.optional;
  if (type.kind == Kind::kNever) {
    type = other;
  } else if (IsSequence(type) && IsSequence(other)) {
    JoinSequence(type, other, depth + 1);
  } else if (type.kind == Kind::kSet && other.kind == Kind::kSet) {
    if (type.item == nullptr) type.item = other.item;
    if (other.item != nullptr) Merge(*type.item, *other.item, depth);
  } else if (type.is_int() && other.is_int()) {
    if (type.kind != other.kind) type.kind = Kind::kIntOrBool;
  } else if (other.kind != type.kind && other.kind != Kind::kNever) {
    Escape(std::exchange(type, {Kind::kMixed}), /*lists_too=*/true, depth);
    Escape(other, /*lists_too=*/true, depth);
  }
  type.optional = optional && !type.is_any();
}

void Types::JoinSequence(Type& type, const Type& other, int depth) {
  if (type.item != nullptr && other.item != nullptr) {
    Merge(*type.item, *other.item, depth);
  } else if (AreTuplesOfOneLength(type, other)) {
    std::vector<Type> members = *type.members;
    for (size_t i = 0; i < members.size(); ++i) Join(members[i], (*other.members)[i], depth);
    type = Type::TupleOf(std::move(members));
  } else {
    TypeVariable* item = type.item != nullptr ? type.item : other.item;
    if (item == nullptr) item = &NewVariable();
    for (const Type& tuple : {type, other}) {
      if (!tuple.members) continue;
      for (const Type& member : *tuple.members) Widen(*item, member, depth);
    }
    type = Type::ListOf(*item);
  }
}

void Types::Merge(TypeVariable& a, TypeVariable& b, int depth) {
  if (&a.Root() == &b.Root()) return;
  const Type merged = b.type();
  b.Root().merged_into = &a.Root();
  changed_ = true;
  Widen(a, merged, depth);
}

bool Types::Contains(const Type& type, Kind kind, int depth) {
  Step(depth);
  if (type.kind == kind) return kind != Kind::kNever || !type.optional;
  return std::ranges::any_of(Inside(type),
                             [&](const Type& inner) { return Contains(inner, kind, depth + 1); });
}

Shape Types::ToShape(const Type& type, int depth) {
  constexpr size_t kCost = 10;  // A Shape takes memory as well as time.
  Step(depth, kCost);
  Shape shape{type.kind, type.optional};
  for (const Type& inner : Inside(type)) shape.items.push_back(ToShape(inner, depth + 1));
  return shape;
}

}  // namespace zermelo::rules::infer
