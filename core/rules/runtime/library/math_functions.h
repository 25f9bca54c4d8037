#pragma once

#include <span>

#include "core/rules/runtime/library/library.h"

namespace zermelo::rules {

// The part of NumberFunctions() that belongs to the module math.
std::span<const Builtin> MathFunctions();

}  // namespace zermelo::rules
