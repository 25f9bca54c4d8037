// Inlines the function that is given to filter, map, sorted and the like, so that it is typed.
//
// Such an argument is at first a Value that can only be called. If it is used in any other way, as
// when the built-in's generator is itself a value, the next walk makes a closure of it.

#pragma once

#include "core/rules/infer/checker.h"

namespace zermelo::rules::infer {

// As CheckLazy, for an argument of `call`. It may be a keyword.
Value CheckArgument(Checker& c, const Node& call, const Node& argument);

}  // namespace zermelo::rules::infer
