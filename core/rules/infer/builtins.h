// Checks the built-ins. A call of one is the first of these that applies:
//
//   - a primitive, which is a typed form written in C++ (primitives.h);
//   - a function of the prelude, which is inlined;
//   - a function of the runtime's library, or a class.

#pragma once

#include <string_view>

#include "core/rules/infer/checker.h"

namespace zermelo::rules::infer {

// REQUIRES: the name is one of Builtins(), for each.
Value CallBuiltin(Checker& c, const Binding& builtin, const Node& call);
Value CallBuiltinWith(Checker& c, std::string_view name, Arguments arguments);
Value BuiltinAsValue(Checker& c, std::string_view name);

}  // namespace zermelo::rules::infer
