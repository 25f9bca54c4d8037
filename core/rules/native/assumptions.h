#pragma once

#include "core/rules/native/function_writer.h"
#include "core/rules/optimize/specialize.h"

namespace zermelo::rules {

// What a function of this module may take for granted.
Assumptions AssumptionsOf(const Translation& translation, bool is_entry);

}  // namespace zermelo::rules
