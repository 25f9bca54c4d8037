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

  // What a test sets, if each way only copies and the two meet again, as for `min`.
  struct Choice {
    Register reg, if_jumps, if_not;
  };
  struct Step {
    uint32_t at;
    bool jumps;     // If it is a test without choices.
    Change change;  // Of its result, or of what it tests.
    std::vector<Choice> choices;
  };
  // Each turn adds `amount` to it, or takes that from it.
  struct Counter {
    Register reg;
    Register amount;
    Op op;
  };

  std::vector<Step> steps;  // Without the plain jumps.
  std::vector<Counter> counters;
  bool has_inner_tests = false;  // A turn may leave the path by a test that varies, and yet go on.
};

// For the loop from `top` to `end`, which is its last jump back. There is none if no path makes a
// move that varies, or if a test that varies leads to as many moves either way and is no Choice.
std::optional<AffinePath> FindAffinePath(const Function& function, uint32_t top, uint32_t end);

}  // namespace zermelo::rules
