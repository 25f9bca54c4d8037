// Checks calls of methods.
//
// The method NAME of a TYPE (int, str, list, tuple or set) has a typed form if the prelude has a
// function _TYPE_method_NAME, which is given the owner first, and which suits the arguments. All
// other calls find their method in the runtime's library, or in a class, when they run.

#pragma once

#include <string_view>

#include "core/rules/infer/checker.h"

namespace zermelo::rules::infer {

Value CheckMethodCall(Checker& c, const Node& call);

}  // namespace zermelo::rules::infer
