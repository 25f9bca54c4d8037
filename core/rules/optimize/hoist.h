// Moves work that depends only on the top level's values out of the functions, so that it is done
// once for a set of parameters: `sorted(set(allowed))`, or `[k * k for k in range(limit)]`.
//
// Such a stretch of code is copied into a function of its own, whose result becomes a new global.
// The original stays, and runs while that global is None. So if the copy fails, or is slow or
// large, the rules behave just as they would have.

#pragma once

#include "core/rules/ir/program.h"

namespace zermelo::rules {

// Fills in Program::hoisted.
void Hoist(Program& game);

}  // namespace zermelo::rules
