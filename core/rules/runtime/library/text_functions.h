#pragma once

#include <span>

#include "core/rules/runtime/library/library.h"

namespace zermelo::rules {

// Parts of TextFunctions().
std::span<const Builtin> TextSearchFunctions();
std::span<const Builtin> TextCaseFunctions();

}  // namespace zermelo::rules
