#pragma once

#include "core/rules/resolve/module.h"

namespace zermelo::rules::infer {

// The built-in functions and methods that are written in the language itself.
const Module& Prelude();

}  // namespace zermelo::rules::infer
