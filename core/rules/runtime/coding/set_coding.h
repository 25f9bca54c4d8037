// Writes a dense set of cells as a mask. A cell is an int from 0 up, or a pair of small ones.
//
//     | 0 |                                      It is no such set, and nothing more is written.
//     | 1 | 0 | width | mask                     Ints.
//     | 1 | 1 | class | columns | width | mask   Pairs, row by row.
//
// The numbers are the counts of value_format.h. The last bit of a mask is set.

#pragma once

#include "core/rules/runtime/hot/bits.h"
#include "core/rules/runtime/hot/runtime.h"

namespace zermelo::rules {

// Each member takes after `like`, as for EncodeField. Returns whether it has written the set.
bool PutSetAsMask(Runtime& runtime, Word set, Word like, BitAppender& out);
// A read-only kSet, or null if it was not written.
Object* TakeSetAsMask(Runtime& runtime, BitReader& in);

}  // namespace zermelo::rules
