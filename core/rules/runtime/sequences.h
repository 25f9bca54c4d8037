// The routines on lists, tuples and ranges that are not in hot/sequences.h.

#pragma once

#include <string_view>

#include "core/rules/runtime/hot/sequences.h"

namespace zermelo::rules {

inline constexpr std::string_view kListAgainstTuple =
    "a list never equals a tuple; make both lists, with [...] or list(...). A field is always a "
    "list";

Word Extend(Runtime& runtime, Word list, Word more);
Word Refill(Runtime& runtime, Word list, Word items);
Word Pop(Word list, Word index);
Word Copy(Runtime& runtime, Word items, Word kind);
Word Repeat(Runtime& runtime, Word sequence, Word count);
Word RangeToList(Runtime& runtime, Word start, Word stop, Word step);

}  // namespace zermelo::rules
