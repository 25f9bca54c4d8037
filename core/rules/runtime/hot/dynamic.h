#pragma once

#include "core/rules/ir/operator.h"
#include "core/rules/runtime/hot/ints.h"

namespace zermelo::rules {

// The usual cases of the operations on values whose types are not known until they run.

// `a + b` and the like, for all classes.
Word OperateOnAnything(Runtime& runtime, Operator operation, Word a, Word b);
Word SubscriptAnything(Runtime& runtime, Word container, Word key);
Word StepAnything(Runtime& runtime, Word iterator, int64_t index);
// A new list of the items.
Object& ListOfItems(Runtime& runtime, Word iterable);
// dict.get(key, fallback), or kUnset if it is no dict.
Word DictGet(Runtime& runtime, Word dict, Word key, Word fallback);
// `a & b`, where one is a set of ints, or `a - b`, where `a` is. It gives a set of ints.
Word CombineWithInts(Runtime& runtime, Word operation, Word a, Word b);
// See coding/recent_calls.h.
ZERMELO_ONLY_READS Word Recall(Runtime& runtime, Word function, Word a, Word b);
[[noreturn, gnu::cold]] void FailTurn();
// `what` is a string.
ZERMELO_ONLY_READS Word ConvertToInt(Runtime& runtime, Word value, Word what);

inline Word Operate(Runtime& runtime, int64_t operation, Word a, Word b) {
  const auto how = static_cast<Operator>(operation);
  if (IsImmediate(a | b)) {
    if (how == Operator::kAdd) return Add(runtime, a, b);
    if (how == Operator::kSubtract) return Subtract(runtime, a, b);
    if (how == Operator::kMultiply) return Multiply(runtime, a, b);
    if (how == Operator::kAnd) return a & b;
    if (how == Operator::kOr) return a | b;
    if (how == Operator::kXor) return a ^ b;
  }
  return OperateOnAnything(runtime, how, a, b);
}

// Whether it is a list or a tuple with an item at this index, which is counted from the front.
inline bool HasItemAt(Word container, uint64_t index) {
  return IsListOrTuple(container) && index < ObjectOf(container).size;
}

inline Word Subscript(Runtime& runtime, Word container, Word key) {
  if (IsImmediate(key) && HasItemAt(container, key / 2) &&
      ObjectOf(container).subclass == Class::kObject) {
    return ObjectOf(container).items[key / 2];
  }
  return SubscriptAnything(runtime, container, key);
}

// The item with this index of what Iterate gave, kUnset after the last, or kMustResume for a
// coroutine. The indexes come in order from 0.
inline Word Step(Runtime& runtime, Word iterator, int64_t index) {
  if (!IsListOrTuple(iterator) && !Is(iterator, Object::Kind::kSet)) {
    return StepAnything(runtime, iterator, index);
  }
  return index < int64_t{ObjectOf(iterator).size} ? ObjectOf(iterator).items[index] : kUnset;
}

// The items as a list or a tuple, which is only to be read.
inline Object& Listed(Runtime& runtime, Word iterable) {
  const bool is_plain = IsListOrTuple(iterable) && ObjectOf(iterable).subclass == Class::kObject;
  return is_plain ? ObjectOf(iterable) : ListOfItems(runtime, iterable);
}

// The int that the value stands for. Throws Fault, about `what`, if there is none.
inline Word AsInt(Runtime& runtime, Word value, Word what) {
  if (IsImmediate(value)) return value;
  return HasTag(value, Tag::kBool) ? Small(Signed(NumberOf(value)))
                                   : ConvertToInt(runtime, value, what);
}

// The ending with the winner and the loser swapped.
inline Word Opposite(Word ending) {
  if (ending == WordOf(Outcome::kWin)) return WordOf(Outcome::kLoss);
  if (ending == WordOf(Outcome::kLoss)) return WordOf(Outcome::kWin);
  if (ending == WordOf(Outcome::kFirst)) return WordOf(Outcome::kSecond);
  return ending == WordOf(Outcome::kSecond) ? WordOf(Outcome::kFirst) : ending;
}

// `next` is the `again` of a move, which is a bool, or the player who is next.
inline bool GoesAgain(Word next, Word turn) {
  if (HasTag(next, Tag::kBool)) return next == kTrue;
  if (next != Small(0) && next != Small(1)) FailTurn();
  return next == turn;
}

template <typename Int>
Int BoolToInt(bool truth) {
  return FromNumber<Int>(truth ? 1 : 0);
}

}  // namespace zermelo::rules
