#pragma once

#include "core/rules/runtime/hot/runtime.h"

namespace zermelo::rules {

// Routines that check what the rules hand to the engines, where its type was not known.

Word AsMove(Runtime& runtime, Word value);
// An int, a string, or a flat tuple of those. Any other value is written as str() would.
Word AsLabel(Runtime& runtime, Word value);
// What `result` or `stuck` gives: None, and an outcome, or in a scored game an int or a score.
Word AsEnding(Runtime& runtime, Word value);
// For move(label, **named): a tuple of the points, what GoesAgain takes, and then each field as it
// is held, or kUnset.
Word NamedChanges(Runtime& runtime, Word named);

// The Plain string. Throws Fault, about the string `what`, if it is none.
Word AsText(Runtime& runtime, Word value, Word what);

}  // namespace zermelo::rules
