#pragma once

#include <string_view>

#include "core/rules/runtime/hot/dynamic.h"

namespace zermelo::rules {

// Python's operators, as routines for values of any class. Each honours special methods. More are
// in hot/dynamic.h.

// `a += b` and the like, which changes a list, a set, a dict or a deque in place. `operation` is an
// immediate Operator. For a read-only set it gives a new one if `may_replace` is True, and
// otherwise fails. That is never needed for a frozenset.
Word Update(Runtime& runtime, Word operation, Word a, Word b, Word may_replace);
// `sign` is the immediate character '-', '+' or '~'.
Word OperateOnOne(Runtime& runtime, Word sign, Word value);

// `item in container`, as True or False. It uses a generator up only as far as the item.
Word Contains(Runtime& runtime, Word container, Word item);
Word LengthOf(Runtime& runtime, Word container);

// These give None.
Word SetSubscript(Runtime& runtime, Word container, Word key, Word value);
Word DeleteSubscript(Runtime& runtime, Word container, Word key);
// `bounds` is a tuple of the start, the stop and the step, each of which may be None.
Word SliceOf(Runtime& runtime, Word container, Word bounds);
// With kUnset for `items`, it deletes the slice.
Word SetSlice(Runtime& runtime, Word container, Word bounds, Word items);

// Sorts a writable list in place, by a list of as many keys, and gives it.
Word SortBy(Runtime& runtime, Word list, Word keys, Word reverse);

// No routines. The first throws Fault if the value is None. The second does too, and otherwise
// throws "TYPE `complaint`".
void RefuseNoneOperand(Word value);
[[noreturn]] void FailOperand(const Runtime& runtime, Word value, std::string_view complaint);

}  // namespace zermelo::rules
