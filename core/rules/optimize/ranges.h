// Finds bounds on the ints in registers, and removes the checks that those make needless.
//
// It is abstract interpretation over intervals. A test narrows the intervals on each of its ways
// out, and a bound that grows round a loop is given up at once: the loop's own test restores it.

#pragma once

#include "core/rules/ir/program.h"
#include "core/rules/optimize/specialize.h"

namespace zermelo::rules {

// Marks the arithmetic that is kExact. A counted loop that is short, and neither in another nor
// around one, is closed by a kJump instead in a function that an engine calls.
//
// REQUIRES: the Evaluator has made the function, with these assumptions.
void RemoveNeedlessChecks(Function& function, const Assumptions& assumptions);

}  // namespace zermelo::rules
