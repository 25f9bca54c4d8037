#pragma once

#include "core/base/budget.h"
#include "core/query/setup.h"
#include "core/query/verdict.h"

namespace zermelo {

// A position set up for questions, with the solver that answers them. Not thread-safe.
class Study {
 public:
  // Throws Error for a bad game, setting or move. `budget` must outlive this.
  Study(const Setup& setup, Budget& budget);

  Subject subject();
};

}  // namespace zermelo
