#pragma once

#include "core/rules/native/translate.h"

namespace zermelo::rules {

// Rewrites a function with all that this module may take for granted.
Function SpecializeFor(const BoundRules& rules, const ModuleSpec& spec, const Function& function,
                       bool is_entry);

}  // namespace zermelo::rules
