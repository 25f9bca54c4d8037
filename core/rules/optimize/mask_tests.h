#pragma once

#include "core/rules/ir/program.h"
#include "core/rules/optimize/specialize.h"

namespace zermelo::rules {

// Where a run of tests compares items of a packed list with the same int, or with constants, and
// each gives up in the same way, it becomes one test of the list's bits under a mask. That is what
// is left of `all(s.board[i] == x for i in line)` once it is unrolled.
//
// REQUIRES: the Evaluator has made the function, with these assumptions.
void MergeTestsOfItems(Function& function, const Assumptions& assumptions);

}  // namespace zermelo::rules
