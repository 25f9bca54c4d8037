#pragma once

#include <exception>

#include "core/rules/runtime/hot/runtime.h"

namespace zermelo::rules {

// Thrown through native code, which has nothing to clean up.
struct Bailed : std::exception {
  explicit Bailed(Bail reason) : why(reason) {}

  Bail why;
};

}  // namespace zermelo::rules
