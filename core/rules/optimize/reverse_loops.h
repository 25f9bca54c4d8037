// Makes a function yield its moves from the other end, since a winning one may be nearer to that.
//
// It takes each loop over a range that makes moves and whose turns are independent: none changes an
// object, leaves the loop, or sets a register that a later turn or later code reads. The counter
// runs as before, and the body is given its mirror image, the first value plus the last less the
// counter.

#pragma once

#include <optional>

#include "core/rules/ir/program.h"

namespace zermelo::rules {

// The result makes the same moves, unless either fails. Gives none if no loop is such.
// REQUIRES: the function has not been specialised, so that its loops are as lowering wrote them.
std::optional<Function> ReverseLoops(const Function& function);

}  // namespace zermelo::rules
