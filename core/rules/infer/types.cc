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
  if (type.item != nullptr) return {type.item->type()};
  return type.members ? *type.members : std::vector<Type>();
}

bool AreSame(const Type& a, const Type& b) {
  if (a.kind != b.kind || a.optional != b.optional) return false;
  if (a.item != nullptr) return &a.item->Root() == &b.item->Root();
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
    throw Fault(fmt::format("this nests lists or tuples past the limit of {} deep; is one put "
                            "inside itself?",
                            kMostTypeDepth),
                Reason::kLimitPassed);
  }
  steps_ += steps;
  if (steps_ > kMostCheckingSteps) {
    throw Fault(fmt::format("checking the types passes the limit of {} steps; simplify the rules",
                            kMostCheckingSteps),
                Reason::kLimitPassed);
  }
}

bool Types::Widen(TypeVariable& variable, const Type& type) {
  Contains(type, Kind::kMixed);  // Refuses one that is too large before anything else walks it.
  return Widen(variable, type, 0);
}

bool Types::Widen(TypeVariable& variable, const Type& type, int depth) {
  const Type before = variable.type();
  Type wider = before;
  if (!Join(wider, type, depth)) return false;
  if (!AreSame(before, variable.type()))
    return Widen(variable, wider, depth + 1);  // It is inside itself.
  if (!AreSame(before, wider)) {
    variable.Root().own_type = wider;
    changed_ = true;
  }
  return true;
}

bool Types::Join(Type& type, const Type& other, int depth) {
  Step(depth);
  const bool optional = type.optional || other.optional;
  if (type.kind == Kind::kNever || other.kind == Kind::kMixed) {
    type = other;
  } else if (IsSequence(type) && IsSequence(other)) {
    if (!JoinSequence(type, other, depth + 1)) return false;
  } else if (other.kind != type.kind && other.kind != Kind::kNever && type.kind != Kind::kMixed) {
    if (!type.is_int() || !other.is_int()) return false;
    type.kind = Kind::kInt;
  }
  type.optional = optional;
  return true;
}

bool Types::JoinSequence(Type& type, const Type& other, int depth) {
  if (type.item != nullptr && other.item != nullptr) return Merge(*type.item, *other.item, depth);
  if (AreTuplesOfOneLength(type, other)) {
    std::vector<Type> members = *type.members;
    for (size_t i = 0; i < members.size(); ++i) {
      if (!Join(members[i], (*other.members)[i], depth)) return false;
    }
    type = Type::TupleOf(std::move(members));
    return true;
  }
  TypeVariable* item = type.item != nullptr ? type.item : other.item;
  if (item == nullptr) item = &NewVariable();
  for (const Type& tuple : {type, other}) {
    if (!tuple.members) continue;
    for (const Type& member : *tuple.members) {
      if (!Widen(*item, member, depth)) return false;
    }
  }
  type = Type::ListOf(*item);
  return true;
}

bool Types::Merge(TypeVariable& a, TypeVariable& b, int depth) {
  if (&a.Root() == &b.Root()) return true;
  const Type merged = b.type();
  b.Root().merged_into = &a.Root();
  changed_ = true;
  return Widen(a, merged, depth);
}

bool Types::Agree(const Type& a, const Type& b, int depth) {
  Step(depth);
  if (a.kind == Kind::kNever || b.kind == Kind::kNever) return true;
  if (!IsSequence(a) || !IsSequence(b)) return a.kind == b.kind || (a.is_int() && b.is_int());
  const auto agree = [&](const Type& x, const Type& y) { return Agree(x, y, depth + 1); };
  if (AreTuplesOfOneLength(a, b)) return std::ranges::equal(*a.members, *b.members, agree);
  const std::vector<Type> others = Inside(b);
  return std::ranges::all_of(Inside(a), [&](const Type& x) {
    return std::ranges::all_of(others, [&](const Type& y) { return agree(x, y); });
  });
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
