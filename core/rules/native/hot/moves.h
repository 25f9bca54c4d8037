// Hands over the move whose target has just been packed. Each gives whether another is wanted.

#pragma once

#include "core/rules/native/hot/context.h"

namespace zermelo::rules {

// The target is in HotContext::target. `count` is how many moves have been made, this one included.
ZERMELO_WRITES_ARGUMENTS bool VisitMove(HotContext& context, size_t size, Word points,
                                        const Word* label, size_t pieces, size_t count);

// A copy of constant size lets the source stay in registers. For others, a call would cost most.
inline void CopyTarget(const uint64_t* from, size_t size, bool is_fixed, uint64_t* to) {
  if (is_fixed) {
    CopyWords({from, size}, to);
  } else {
    for (size_t i = 0; i < size; ++i) to[i] = from[i];
  }
}

// Puts the move in HotContext::tail if it fits, and otherwise has it visited. Unless `is_fixed`,
// the target is HotContext::target.
inline bool OfferMove(HotContext& context, const uint64_t* target, int64_t size, bool is_fixed,
                      int64_t turn, Word points, const Word* label, int64_t pieces, int64_t count) {
  MoveTail& tail = context.tail;
  MoveEntry* entry = tail.next_entry;
  const size_t start = tail.next_word;
  if (entry == tail.entries_end || start + size >= tail.words_end || !IsImmediate(points))
      [[unlikely]] {
    if (is_fixed) CopyTarget(target, size, is_fixed, context.target.words(size));
    return VisitMove(context, size, points, label, pieces, count);
  }
  uint64_t* words = tail.words + start;
  const uint64_t head = target[0];
  words[0] = head & context.turn_mask;
  CopyTarget(target + 1, size - 1, is_fixed, words + 1);
  if (points != 0) words[size] = points;  // An immediate int is what AppendInteger would write.
  entry->start = start;
  entry->size = static_cast<uint32_t>(size);
  entry->has_points = points != 0;
  entry->goes_again = ((head ^ turn) & 1) == 0;
  tail.next_entry = entry + 1;
  tail.next_word = start + size + (points != 0 ? 1 : 0);
  return true;
}

// For an array kernel, whose ProgressionSink does the rest.
inline void SetTerm(ArrayProgression* progression, int64_t line, int64_t term,
                    const int64_t* target, int64_t index, Word points) {
  BailUnless(IsImmediate(points));
  progression->lines[line][term] = {target, static_cast<uint64_t>(index), 0, SmallValue(points)};
}

}  // namespace zermelo::rules
