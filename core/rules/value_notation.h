#pragma once

#include "core/rules/syntax/tree.h"

namespace zermelo::rules {

// Lets a formula compare a game's combinatorial value with what one would write for it. Each of
// these pairs then means the same:
//
//     solved.outcome == LEFT      solved.outcome == "LEFT"
//     solved.value == -2          solved.value == "-2"
//     solved.mean == "3/4"        solved.mean == Fraction(3, 4)
//
// Throws Error for a comparison that could never hold.
Node WithValuesAsWritten(Node formula);

}  // namespace zermelo::rules
