// Values going in and out of the rules. For a class that the file defines, the Runtime must have
// its globals, and to call one, its executor. All throw Fault.

#pragma once

#include <string_view>

#include "core/game/datum.h"
#include "core/rules/runtime/hot/runtime.h"

namespace zermelo::rules {

Word Import(Runtime& runtime, const Datum& datum);

// As Import, for the value of the setting `name`, whose default is `like`. At each depth a
// collection takes the class of the one that `like` has there, and an enum's member may be given by
// its name or its int. What cannot be like the default is refused, unless it is None or the
// default's own items are of several classes.
Word ImportLike(Runtime& runtime, std::string_view name, const Datum& datum, Word like);

// A range becomes a list. While it is being made, the Datum is charged to the budget.
Datum Export(Runtime& runtime, Word value);

// For a value that goes to a caller and comes back: a range stays one, what could not be imported
// is refused, and nothing in the Datum is taken on trust.
Datum ExportExactly(Runtime& runtime, Word value);
Word ImportExactly(Runtime& runtime, const Datum& datum);

}  // namespace zermelo::rules
