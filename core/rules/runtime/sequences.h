// Lists, tuples and ranges, what strings share with them, and comparison of any values.

#pragma once

#include <string_view>

#include "core/rules/runtime/runtime.h"

namespace zermelo::rules {

inline constexpr std::string_view kListAgainstTuple =
    "a list never equals a tuple; make both lists, with [...] or list(...). A field is always a "
    "list";

// Throws Fault for a list and a tuple.
bool ObjectsEqual(Runtime& runtime, Word a, Word b);
inline bool Equal(Runtime& runtime, Word a, Word b) {
  return a == b || (!IsImmediate(a & b) && ObjectsEqual(runtime, a, b));
}

// Negative, zero or positive, for two values of one ordered type.
int Order(Runtime& runtime, Word a, Word b);

bool ObjectIsTrue(Word value);
inline bool IsTrue(Word value) { return IsImmediate(value) ? value != 0 : ObjectIsTrue(value); }

size_t IndexFromEnd(const Object& sequence, Word index);
inline Word& ItemAt(Word sequence, Word index) {
  const Object& object = ObjectOf(sequence);
  const bool is_plain = IsImmediate(index) && index < Small(object.size);
  return object.items[is_plain ? index / 2 : IndexFromEnd(object, index)];
}

// Routines.
Word Append(Runtime& runtime, Word list, Word item);
Word Extend(Runtime& runtime, Word list, Word more);
Word Refill(Runtime& runtime, Word list, Word items);
Word Pop(Runtime& runtime, Word list, Word index);
Word SetItem(Runtime& runtime, Word list, Word index, Word item);
Word Put(Runtime& runtime, Word sequence, Word index, Word item);
Word CopyAs(Runtime& runtime, Word items, Word kind);
Word Concat(Runtime& runtime, Word a, Word b);
Word Repeat(Runtime& runtime, Word sequence, Word count);
Word Slice(Runtime& runtime, Word sequence, Word start, Word stop, Word step);
Word Sort(Runtime& runtime, Word list, Word reverse);
Word Find(Runtime& runtime, Word sequence, Word item);
Word Count(Runtime& runtime, Word sequence, Word item);
Word CheckUnpacking(Runtime& runtime, Word sequence, Word least, Word most);
Word RangeLength(Runtime& runtime, Word start, Word stop, Word step);
Word RangeContains(Runtime& runtime, Word start, Word stop, Word step, Word n);
Word RangeToList(Runtime& runtime, Word start, Word stop, Word step);
Word RangeItem(Runtime& runtime, Word start, Word stop, Word step, Word index);

}  // namespace zermelo::rules
