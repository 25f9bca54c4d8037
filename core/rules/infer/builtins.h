// Checks calls of built-in functions, and defines those that the prelude cannot express.

#pragma once

#include "core/rules/infer/checker.h"

namespace zermelo::rules::infer {

// With those that start with an underscore, which only the prelude may use.
Universe AllBuiltins();

// REQUIRES: `name` is one of AllBuiltins().
Value CallBuiltin(Checker& c, std::string_view name, const Node& call);

}  // namespace zermelo::rules::infer
