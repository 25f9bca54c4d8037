// Functions and generators as values, and the cells through which they share variables.
//
// A variable that an inner function uses is kept in a cell, which the function's value holds. The
// inner function is checked where it is made, so it knows the variable's type. Its own arguments
// may be anything.

#pragma once

#include <string_view>

#include "core/rules/infer/checker.h"

namespace zermelo::rules::infer {

inline VariableKey KeyOf(const Binding& name) { return {name.owner, name.index}; }

// Gives cells to those of `owner`'s variables that an earlier walk has found to need them.
void MakeCells(Checker& c, const Node& owner);
Value ReadCell(Checker& c, const Cell& cell, std::string_view name);
void WriteCell(Checker& c, const Cell& cell, const Value& value);

// A lambda, or a def that is not among Module::defs, with its decorators.
Value CheckFunction(Checker& c, const Node& function);
// One of Module::defs, of the file or of the prelude.
Value FunctionAsValue(Checker& c, const Def& def, bool is_builtin);

// A coroutine for a generator expression. `body` is given its first iterable, and checks the rest.
Value GeneratorAsValue(Checker& c, const Node& generator, const Value& first,
                       absl::FunctionRef<void(const Value&)> body);

}  // namespace zermelo::rules::infer
