// Runs the passes: resolve, infer, lower and optimize. docs/rules-internals.md describes them.

#pragma once

#include <memory>

#include "core/base/budget.h"
#include "core/rules/formula_scope.h"
#include "core/rules/ir/program.h"
#include "core/rules/resolve/module.h"

namespace zermelo::rules {

// Both throw Error for a mistake or a limit. The Sources of what they are given must outlive what
// they return.

std::unique_ptr<const Program> CompileGame(const Module& file, Budget& budget,
                                           bool is_misere = false);

// The program's globals are those of CompileGame(file), and its inputs are the scope's variables.
std::unique_ptr<const Program> CompileFormula(const Node& formula, const FormulaScope& scope,
                                              bool is_test, const Module& file, Budget& budget);

}  // namespace zermelo::rules
