#pragma once

#include <array>

#include "core/rules/ir/routine.h"
#include "core/rules/runtime/hot/runtime.h"

namespace zermelo::rules {

// A routine for Words, which ignores those that it does not take.
using RoutineFunction = Word (*)(Runtime&, Word, Word, Word, Word);

// Indexed by Routine.
extern const std::array<RoutineFunction, kRoutineNames.size()> kRoutines;

}  // namespace zermelo::rules
