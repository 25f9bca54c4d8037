// A position is a run of 64-bit words that its game lays out as it likes, with two rules: equal
// positions have equal words, and the lowest bit of the first word says whose turn it is.

#pragma once

#include <cstdint>

#include "absl/container/inlined_vector.h"
#include "core/base/integer.h"
#include "core/base/word_index.h"

namespace zermelo {

using PositionView = Words;
using Position = absl::InlinedVector<uint64_t, 4>;

// 0 when the first player is to move, 1 for the second.
inline int TurnOf(PositionView position) { return static_cast<int>(position[0] & 1); }

inline Position CopyOf(PositionView position) { return {position.begin(), position.end()}; }

// Appends an integer of any size. One below 2^62 in size takes one word.
void AppendInteger(const Integer& value, Position& words);

// As TakeInteger, for one that takes more than a word.
Integer TakeBigInteger(Words& words);

// Reads what AppendInteger wrote, and drops it from the front of `words`.
inline Integer TakeInteger(Words& words) {
  if ((words[0] & 1) != 0) return TakeBigInteger(words);
  const int64_t value = static_cast<int64_t>(words[0]) >> 1;
  words = words.subspan(1);
  return value;
}

}  // namespace zermelo
