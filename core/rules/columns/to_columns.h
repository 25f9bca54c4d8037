#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "absl/functional/function_ref.h"
#include "core/rules/columns/column_program.h"
#include "core/rules/ir/program.h"

namespace zermelo::rules {

// Adds a formula to `columns`, for the lanes in which `guard` holds. Lanes that reach anything that
// columns cannot do are refused, and if all are, it gives nothing. `globals` are those of its game,
// or empty. `inputs` gives a variable, for the lanes that reach it, or nothing to refuse them.
std::optional<Term> ToColumns(const Program& formula, std::span<const Word> globals,
                              absl::FunctionRef<std::optional<Term>(size_t, Column)> inputs,
                              Column guard, ColumnProgram& columns);

}  // namespace zermelo::rules
