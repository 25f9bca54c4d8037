// Values going in and out of the rules. For a class that the file defines, the Runtime must have
// its globals, and to call one, its executor. All three throw Fault.

#pragma once

#include "core/game/datum.h"
#include "core/rules/runtime/hot/runtime.h"

namespace zermelo::rules {

Word Import(Runtime& runtime, const Datum& datum);

// As Import, but at each depth a collection takes the class of the one that `like` has there.
Word ImportLike(Runtime& runtime, const Datum& datum, Word like);

// A range becomes a list. While it is being made, the Datum is charged to the budget.
Datum Export(Runtime& runtime, Word value);

}  // namespace zermelo::rules
