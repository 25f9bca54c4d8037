#pragma once

#include <cstdint>
#include <span>

#include "core/rules/runtime/hot/sequences.h"

namespace zermelo::rules {

// What sets, dicts and sorting need to compare and hash values. Python's ==, `is`, < and truth are
// declared in hot/compare.h.

// Whether its class is one that the file defined, and so may have special methods.
inline bool HasDefinedClass(Word value) {
  if (!IsObject(value)) return false;
  const Object& object = ObjectOf(value);
  return object.subclass >= Class::kFirstDefined || object.kind == Object::Kind::kState;
}

// Whether they are short tuples or strings whose items are the very same Words, and so are equal.
inline bool HaveSameWords(Word a, Word b) {
  if (!IsObject(a) || !IsObject(b)) return false;
  const Object& x = ObjectOf(a);
  const Object& y = ObjectOf(b);
  if ((x.kind != Object::Kind::kTuple && x.kind != Object::Kind::kText) || x.kind != y.kind ||
      x.subclass != Class::kObject || y.subclass != Class::kObject || x.size != y.size ||
      x.size > kShortSequence) {
    return false;
  }
  Word differences = 0;
  for (size_t i = 0; i < x.size; ++i) differences |= x.items[i] ^ y.items[i];
  return differences == 0;
}

// The names and values, in turn, of the fields of a dataclass's instance.
std::span<const Word> DataclassFields(const Runtime& runtime, Word instance);

// A routine: `a == b`, or `a != b` if `is_negated` is True, for values of any class.
Word EqualityOperator(Runtime& runtime, Word a, Word b, Word is_negated);

// As EqualAsItems, but a list merely differs from a tuple, and an outcome from a number.
bool EqualAsKeys(Runtime& runtime, Word a, Word b);

// It is hash(value): it fits an immediate as a signed number, and its bits are not well mixed.
// Equal values have equal hashes, which are the same on every run. Throws Fault for a list, a dict,
// or whatever else Python cannot hash. But a set is hashed as its frozenset is.
uint64_t HashOf(Runtime& runtime, Word value);

// The value as a set or a dict keeps it: itself, but with a frozenset for each set that could still
// change. Throws Fault if it cannot be hashed.
Word AsKey(Runtime& runtime, Word value);

// Negative, zero or positive. It is a total order of all values, in which two tie only if they are
// equal. It is the same on every run, and agrees with `<` for numbers, strings, tuples and
// dataclasses. But it throws Fault for two generators or closures that come from the same code.
int Rank(Runtime& runtime, Word a, Word b);

// Sorts `items` stably by the `keys` beside them, which may be the items themselves, with `<`.
void SortByKeys(Runtime& runtime, std::span<Word> items, std::span<const Word> keys, bool reverse);

// Stably.
void SortByRank(Runtime& runtime, std::span<Word> items);

}  // namespace zermelo::rules
