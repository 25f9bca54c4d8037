// Checks an expression: those kinds that have no file of their own, and the choice of file.

#pragma once

#include "core/rules/infer/checker.h"

namespace zermelo::rules::infer {

// A generator becomes a value: see Solid.
Value Check(Checker& c, const Node& node);

// May give a generator that is to be inlined.
Value CheckLazy(Checker& c, const Node& node);

// A number, a string, True, False or None.
Value CheckLiteral(Checker& c, const Node& node);

// One of two values, both of which `result` must cover.
Value Choose(Checker& c, TypeVariable& result, Block test, absl::FunctionRef<Value()> if_true,
             absl::FunctionRef<Value()> if_false);

}  // namespace zermelo::rules::infer
