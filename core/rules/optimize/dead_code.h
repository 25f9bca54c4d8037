#pragma once

#include <vector>

#include "core/rules/ir/program.h"

namespace zermelo::rules {

// Removes the instructions whose results nothing reads. Unless it `keeps_labels`, it first takes
// the labels off the kMoves. One that may fail goes only if it helped to make such a label, and is
// in no `try`. The function loses its handlers, so it is fit only for native code.
void RemoveLabelsAndDeadCode(Function& function, bool keeps_labels);

// A jump to an instruction that goes leads to the next that stays.
void RemoveInstructions(Function& function, const std::vector<bool>& goes);

// Numbers the registers afresh, without those that nothing names. Arguments keep their numbers.
void RemoveUnusedRegisters(Function& function);

}  // namespace zermelo::rules
