// The third pass: turns the typed tree into IR, in one walk of each function.
//
// Each term gives an Operand. A tuple, range, State or move stays as its members, each in its own
// register, until it is stored or passed to a call. A test becomes jumps, and is never a bool
// unless that is asked for. A generator writes no code where it is made: the loop over it writes
// the generator's body, with the loop's own body in the place of the yield. So every term is
// lowered at most once, and only a generator that calls itself, or is a value, needs a coroutine.
//
// The native compiler relies on three things. A function's arguments are its first registers, a
// constant's register is never written, and no register is used for two things.

#pragma once

#include <memory>

#include "core/base/budget.h"
#include "core/rules/infer/typed_tree.h"
#include "core/rules/ir/program.h"

namespace zermelo::rules {

// Throws Error only if the code would pass a limit or the budget.
std::unique_ptr<Program> Lower(const infer::TypedProgram& typed, Budget& budget);

}  // namespace zermelo::rules
