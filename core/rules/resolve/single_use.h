#pragma once

#include <set>
#include <string_view>

#include "core/rules/syntax/tree.h"

namespace zermelo::rules {

// The locals of a def whose value is read at most once: they are given it in one place, as an
// argument or by `name = value`, and no more than one place reads it, which that one always
// precedes and which no loop repeats. Only these may stand for a generator that is inlined.
std::set<std::string_view> SingleUseLocals(const Node& def);

}  // namespace zermelo::rules
