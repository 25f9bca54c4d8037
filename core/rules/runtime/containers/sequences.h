// The routines on lists, tuples and ranges that are not in hot/sequences.h.

#pragma once

#include <string_view>

#include "core/rules/runtime/hot/sequences.h"

namespace zermelo::rules {

inline constexpr std::string_view kListAgainstTuple =
    "a list never equals a tuple; make both lists, with [...] or list(...). A field declared "
    "as a list of ints is always a list";

// These change a list or a deque, and throw Fault if it is read-only. They take amortised constant
// time. The last two are only for a deque.
void PushBack(Runtime& runtime, Object& list, Word item);
void PushFront(Runtime& runtime, Object& deque, Word item);
Word PopFront(Object& deque);

// As list.insert. `index` is an int.
void InsertItem(Runtime& runtime, Object& list, Word index, Word item);
// The offset that an int means as the end of a slice of so many items.
int64_t ClampIndex(Word index, int64_t length);

// Routines.
Word Extend(Runtime& runtime, Word list, Word more);
Word Refill(Runtime& runtime, Word list, Word items);
Word Pop(Word list, Word index);
Word Copy(Runtime& runtime, Word items, Word kind);
Word Repeat(Runtime& runtime, Word sequence, Word count);
Word RangeToList(Runtime& runtime, Word start, Word stop, Word step);

}  // namespace zermelo::rules
