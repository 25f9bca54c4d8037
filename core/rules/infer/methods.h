// Checks calls of methods.
//
// The method NAME of a TYPE (int, str, list, tuple, range or set) is the prelude's function
// _TYPE_method_NAME, which is given the owner first. One that is a single Routine is instead a row
// of kRoutineMethods. Nothing else lists them.

#pragma once

#include "core/rules/infer/checker.h"

namespace zermelo::rules::infer {

Value CheckMethodCall(Checker& c, const Node& call);

}  // namespace zermelo::rules::infer
