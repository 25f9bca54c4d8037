#pragma once

#include <cstddef>
#include <string_view>

#include "core/rules/runtime/hot/bits.h"
#include "core/rules/runtime/hot/runtime.h"

namespace zermelo::rules {

// Writes any value as bits that describe themselves, and reads it back.

// For a field. Equal values give the same bits: a dict's entries go in the order of `like`'s and
// then of their keys, and a value takes after `like`, the field's start value, at each depth, in
// being a bool, an int, a Fraction or a complex, and in being a set or a frozenset. Where `like` is
// none of these, it stays as it is. Throws Fault, which names the field, for what a position cannot
// hold: a float, a complex with a part that is not whole, a function, a generator, or an instance
// that is equal only to itself.
void EncodeField(Runtime& runtime, std::string_view field, Word value, Word like, BitAppender& out);

// The bool or the number as a field keeps it where its start value has `like`.
Word TakingAfter(Runtime& runtime, Word value, Word like);

// For a cache, in this process only. Order and classes are kept, and so are floats and whatever is
// permanent. Returns false for any other value that has an identity, for one that is nested too
// deeply, and once `out` has passed `most_words`. It runs none of the rules' code.
bool EncodeExactly(Runtime& runtime, Word value, size_t most_words, BitAppender& out);
// The same, but a small permanent value gives the same bits as a copy of it.
bool EncodeKey(Runtime& runtime, Word value, size_t most_words, BitAppender& out);

// Every object that it makes is kReadOnly.
Word Decode(Runtime& runtime, BitReader& in);

}  // namespace zermelo::rules
