#pragma once

#include "absl/functional/function_ref.h"
#include "core/rules/runtime/hot/dynamic.h"

namespace zermelo::rules {

// Looping over a value of any class. The part that native code inlines is in hot/dynamic.h.

// A routine: what to give Step, which is never changed by that. It is a list, a tuple, a string, a
// range or a coroutine as it stands. For a dict, a view of one or a set that could change, it is a
// kCursor, by which Step fails if the size has changed. It also takes a State, which gives its
// fields, an enum's class, a flag, and an instance with __iter__.
Word Iterate(Runtime& runtime, Word iterable);

// It runs a generator as the items are wanted.
void ForEachItem(Runtime& runtime, Word iterable, absl::FunctionRef<void(Word)> visit);

// The same, but it stops at the first item that passes the test, and says whether one did.
bool AnyItem(Runtime& runtime, Word iterable, absl::FunctionRef<bool(Word)> test);

// Whether it is a class, and that of an enum.
bool IsEnumClass(const Runtime& runtime, Word value);
// A tuple of a State's fields, without the turn. Any other value is made Plain.
Word AsSequence(Runtime& runtime, Word value);

}  // namespace zermelo::rules
