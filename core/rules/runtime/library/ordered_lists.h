// The modules heapq and bisect, as Builtin functions. ListFunctions has their parameters.

#pragma once

#include "core/rules/runtime/library/library.h"

namespace zermelo::rules {

// Each leaves the list in the order that CPython does.
Word HeapqPush(Runtime& runtime, Builtin::Arguments arguments);
Word HeapqPop(Runtime& runtime, Builtin::Arguments arguments);
Word HeapqHeapify(Runtime& runtime, Builtin::Arguments arguments);
Word HeapqPushPop(Runtime& runtime, Builtin::Arguments arguments);
Word HeapqReplace(Runtime& runtime, Builtin::Arguments arguments);

Word BisectLeft(Runtime& runtime, Builtin::Arguments arguments);
Word BisectRight(Runtime& runtime, Builtin::Arguments arguments);
Word InsortLeft(Runtime& runtime, Builtin::Arguments arguments);
Word InsortRight(Runtime& runtime, Builtin::Arguments arguments);

}  // namespace zermelo::rules
