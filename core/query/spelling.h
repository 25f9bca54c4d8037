// Reads `name=value` as people type it. What is plain becomes an expression of the rules language,
// and what would be misread is refused with the spelling that works.

#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/game/definition.h"
#include "core/query/setup.h"

namespace zermelo {

// The one expression of `setting`, which is among those `typed`, or the two ends of its range.
// Throws Error. REQUIRES: it does not set text.
std::vector<std::string> ExpressionsOf(const Outline& outline, std::span<const Setting> typed,
                                       const Setting& setting);

}  // namespace zermelo
