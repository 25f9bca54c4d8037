#pragma once

#include "core/rules/ir/operator.h"
#include "core/rules/runtime/hot/ints.h"

namespace zermelo::rules {

// Equality, order and truth of values of any type. They may run a class's special methods.

// As EqualAsItems. Throws Fault for a list and a tuple.
ZERMELO_ONLY_READS bool ObjectsEqual(Runtime& runtime, Word a, Word b);
// As Python's `<` and the like, so sets are compared as subsets. Throws Fault if there is no order.
ZERMELO_ONLY_READS bool ObjectsRelate(Runtime& runtime, Relation relation, Word a, Word b);
// `a is b`, for two Words that differ. Equal ints are the same, and so are equal strings. Throws
// Fault for other equal objects if one is kReadOnly, since a field does not keep identities. Native
// code has copies of permanent lists and tuples, so it bails out if two of those are equal.
ZERMELO_ONLY_READS bool ObjectsAreSame(Runtime& runtime, Word a, Word b);
ZERMELO_ONLY_READS bool ObjectIsTrue(Runtime& runtime, Word value);

inline bool IsNan(Word value) {
  return Is(value, Object::Kind::kFloat) &&
         __builtin_isnan(__builtin_bit_cast(double, ObjectOf(value).items[0])) != 0;
}

// `a is b` if either is None or a signal. Otherwise it is `a == b`, unless the class of either has
// __eq__ or __ne__: EqualityOperator is for those.
inline bool Equal(Runtime& runtime, Word a, Word b) {
  const auto is_unique = [](Word word) { return word == kNone || HasTag(word, Tag::kSignal); };
  if (a == b) return !IsNan(a);
  return !IsImmediate(a | b) && !is_unique(a) && !is_unique(b) && ObjectsEqual(runtime, a, b);
}

// `a is b or a == b`, which is how containers compare their items.
inline bool EqualAsItems(Runtime& runtime, Word a, Word b) {
  if (a == b) return true;
  return IsObject(a) || IsObject(b) ? ObjectsEqual(runtime, a, b) : Equal(runtime, a, b);
}

inline bool Same(Runtime& runtime, Word a, Word b) {
  return a == b || (IsObject(a) && IsObject(b) && ObjectsAreSame(runtime, a, b));
}

inline bool Relate(Runtime& runtime, int64_t relation, Word a, Word b) {
  const auto how = static_cast<Relation>(relation);
  if (!IsImmediate(a | b)) return ObjectsRelate(runtime, how, a, b);
  if (a == b) return how == Relation::kAtMost || how == Relation::kAtLeast;
  return (Signed(a) < Signed(b)) == (how <= Relation::kAtMost);
}

inline bool Less(Runtime& runtime, Word a, Word b) {
  if (IsImmediate(a | b)) return Signed(a) < Signed(b);
  return ObjectsRelate(runtime, Relation::kLess, a, b);
}

inline bool IsTrue(Runtime& runtime, Word value) {
  if (IsObject(value)) return ObjectIsTrue(runtime, value);
  return value != 0 && value != kFalse && value != kNone && value != kEmptySet;
}

}  // namespace zermelo::rules
