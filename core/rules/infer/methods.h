// Checks calls of methods.
//
// The method NAME of a TYPE (int, str, list, tuple, range or set) is the prelude's function
// _TYPE_method_NAME, which is given the owner first. One that is a single Routine is instead a row
// of kRoutineMethods.

#pragma once

#include <string_view>

#include "core/rules/infer/checker.h"

namespace zermelo::rules::infer {

Value CheckMethodCall(Checker& c, const Node& call);

// Whether a method of this name changes its list and gives None.
bool IsCalledOnlyForItsEffect(std::string_view name);

}  // namespace zermelo::rules::infer
