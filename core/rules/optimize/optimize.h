// The last pass: tidies the IR, so that lowering can write each construct in one plain way.
//
// It makes two changes to a function, each in one sweep over the code. Where arithmetic sets a
// temporary only for the next instruction to copy, it sets the copy's destination instead. Then a
// jump to a jump goes straight on. Registers keep their numbers and kinds, and every cycle keeps
// a kLoop.

#pragma once

#include "core/rules/ir/program.h"

namespace zermelo::rules {

void Optimize(Function& function);

}  // namespace zermelo::rules
