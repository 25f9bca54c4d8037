#pragma once

#include <string>

#include "core/rules/ir/program.h"

namespace zermelo::rules {

// A listing for developers, with a line for each instruction and constants in place of their
// registers:
//
//     function 1 (moves)
//       0: jump_if_at_most r0, 0 -> 3
//       1: r7 = subtract r0, 1
std::string Print(const Program& program);

// Only the instructions of one function.
std::string Print(const Function& function);

}  // namespace zermelo::rules
