// Values going in and out of the rules.

#pragma once

#include "core/game/datum.h"
#include "core/rules/ir/program.h"
#include "core/rules/runtime/hot/runtime.h"

namespace zermelo::rules {

Word Import(Runtime& runtime, const Datum& datum);

// A range becomes a list, and None and a State become their text. While it is being made, the
// Datum is charged to the budget.
Datum Export(Runtime& runtime, Word value, const Shape& shape);

}  // namespace zermelo::rules
