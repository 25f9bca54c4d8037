#pragma once

#include <cstddef>
#include <span>

#include "core/rules/ir/routine.h"
#include "core/rules/native/writer.h"

namespace zermelo::rules {

size_t ArityOf(Routine routine);

// Writes a call of the library's version of the routine, or failing that, of the runtime's.
Value CallRoutine(Routine routine, std::span<const Value> arguments, Widths widths, Writer& out);

}  // namespace zermelo::rules
