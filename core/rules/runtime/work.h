#pragma once

#include "core/rules/runtime/hot/runtime.h"

namespace zermelo::rules {

// A routine, which limits the work of hoisted code. It gives the immediate `allowance`, less the
// items in `a` and `b` and in all that they hold. Throws Bailed if there are too many.
Word SpendWork(Word allowance, Word a, Word b);

}  // namespace zermelo::rules
