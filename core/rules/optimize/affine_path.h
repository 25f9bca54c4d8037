// The analysis behind progressions.h.

#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/rules/ir/program.h"

namespace zermelo::rules {

// A way through the body of a loop, on which all that varies is affine in the number of the turn.
struct AffinePath {
  enum class Change : uint8_t { kNone, kInt, kList };  // A list's items are of the first two.

  struct Step {
    uint32_t at;
    bool jumps;     // If it is a test.
    Change change;  // Of its result, or of what it tests.
  };
  // Each turn adds `amount` to it, or takes that from it.
  struct Counter {
    Register reg;
    Register amount;
    Op op;
  };

  std::vector<Step> steps;  // Without the plain jumps.
  std::vector<Counter> counters;
};

// For the loop from `top` to `end`, which is its last jump back. There is none if no path makes a
// move that varies, or if a test that varies leads to as many moves either way.
std::optional<AffinePath> FindAffinePath(const Function& function, uint32_t top, uint32_t end);

}  // namespace zermelo::rules
