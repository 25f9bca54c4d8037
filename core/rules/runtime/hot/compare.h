// Equality, order and truth of values of any type.

#pragma once

#include "core/rules/runtime/hot/ints.h"

namespace zermelo::rules {

// Throws Fault for a list and a tuple.
ZERMELO_ONLY_READS bool ObjectsEqual(Runtime& runtime, Word a, Word b);
// Negative, zero or positive, for two values of one ordered type.
ZERMELO_ONLY_READS int Order(Runtime& runtime, Word a, Word b);
ZERMELO_ONLY_READS bool ObjectIsTrue(Word value);

inline bool Equal(Runtime& runtime, Word a, Word b) {
  return a == b || (IsObject(a) && IsObject(b) && ObjectsEqual(runtime, a, b));
}

inline bool Less(Runtime& runtime, Word a, Word b) {
  return IsImmediate(a | b) ? Signed(a) < Signed(b) : Order(runtime, a, b) < 0;
}

inline bool IsTrue(Word value) { return IsImmediate(value) ? value != 0 : ObjectIsTrue(value); }

}  // namespace zermelo::rules
