#pragma once

#include <cstdint>
#include <span>

#include "core/rules/runtime/hot/compare.h"

namespace zermelo::rules {

// Hashing and sorting. Equality, order and truth are in hot/compare.h.

// Equal values have equal hashes, which are the same on every run. Throws Fault for a list, a dict,
// or whatever else Python cannot hash. But a set is hashed as its frozenset is.
uint64_t HashOf(Runtime& runtime, Word value);

// The value as a set or a dict keeps it: itself, but with a frozenset for each set that could still
// change. Throws Fault if it cannot be hashed.
Word AsKey(Runtime& runtime, Word value);

// Negative, zero or positive. It is a total order of all values, in which two tie only if they are
// equal. It is the same on every run, and agrees with `<` for numbers, strings, tuples and
// dataclasses.
int Rank(Runtime& runtime, Word a, Word b);

// Sorts `items` stably by the `keys` beside them, which may be the items themselves, with `<`.
void SortByKeys(Runtime& runtime, std::span<Word> items, std::span<const Word> keys, bool reverse);

}  // namespace zermelo::rules
