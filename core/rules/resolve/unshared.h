#pragma once

#include <set>
#include <string_view>

#include "core/rules/syntax/tree.h"

namespace zermelo::rules {

// The locals of a def whose value, if it is a set, no other name or container can hold while the
// def runs: each is only ever given a new set or a field, and is only looked at. Changing such a
// set in place cannot be told from replacing it.
std::set<std::string_view> UnsharedLocals(const Node& def);

// That holds only if each of these names in the def stands for the built-in.
bool IsTrustedName(std::string_view name);

}  // namespace zermelo::rules
