#pragma once

#include <cstdint>
#include <vector>

#include "core/rules/ir/program.h"

namespace zermelo::rules {

// Puts instructions before the one at `at`. Their own jumps count from the first of them. A jump to
// `at` from between `from` and `to` leads past them, and any other to them.
void InsertBefore(Function& function, uint32_t at, uint32_t from, uint32_t to,
                  std::vector<Instruction> added);

}  // namespace zermelo::rules
