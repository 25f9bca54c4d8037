#pragma once

#include <memory>

#include "core/base/budget.h"
#include "core/rules/check/module.h"
#include "core/rules/formula_scope.h"
#include "core/rules/ir/program.h"

namespace zermelo::rules {

// Both check the types and write the code, or throw Error. What they are given must outlive what
// they return, except for `budget`.

std::unique_ptr<const Program> CompileGame(const Module& file, Budget& budget);

// The program's globals are those of CompileGame(file), and its inputs are the scope's variables.
std::unique_ptr<const Program> CompileFormula(const Node& formula, const FormulaScope& scope,
                                              bool is_test, const Module& file, Budget& budget);

}  // namespace zermelo::rules
