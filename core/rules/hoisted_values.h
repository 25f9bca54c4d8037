#pragma once

#include <span>
#include <vector>

#include "core/base/budget.h"
#include "core/rules/ir/program.h"
#include "core/rules/runtime/hot/heap.h"

namespace zermelo::rules {

// Sets those globals of Program::hoisted that are quick to work out, and small. Gives the heaps
// that hold them. REQUIRES: the other globals are frozen.
std::vector<Heap> SetHoistedGlobals(const Program& program, std::span<Word> globals,
                                    Budget& budget);

}  // namespace zermelo::rules
