// Expressions of the rules language outside a file: settings, and the expressions of a sweep.

#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "core/base/budget.h"
#include "core/game/definition.h"
#include "core/rules/columns/column_program.h"
#include "core/rules/formula_scope.h"

namespace zermelo {

// A checked expression. Immutable, so threads may share it. Its mistakes, whenever they are found,
// are Errors with Reason::kBadSetting.
class Formula {
 public:
  // `name`, such as "--where", stands for a file's name in errors. `text` sees `true`, `false` and
  // the `scope`. `budget` is not kept.
  Formula(std::string name, std::string_view text, FormulaScope scope, const FormulaUse& use,
          Budget& budget);

  // A range is a list.
  DatumType type() const;

  // Whether evaluation may ask for the variable of this name.
  bool Uses(std::string_view variable) const;

  // If it is just a list or a tuple of variables, such as `[x, y]`, their indexes.
  const std::vector<size_t>& ListedVariables() const;

  // Gives the variable with this index, in the lanes that reach it, or nothing to refuse them.
  using TermSource = absl::FunctionRef<std::optional<rules::Term>(size_t, rules::Column)>;

  // Adds it to `columns`, for the lanes in which `guard` holds. Those that reach anything that
  // columns cannot do are refused, as are those that need the `game` if that is null. Gives nothing
  // if all are.
  std::optional<rules::Term> ToColumns(TermSource variables, const Game* game, rules::Column guard,
                                       rules::ColumnProgram& columns) const;

 private:
  friend class Evaluator;
  struct Compiled;

  std::shared_ptr<const Compiled> compiled_;
};

// Evaluates one Formula again and again. Each thread has its own, which must not outlive `budget`.
class Evaluator {
 public:
  // Gives the variable with this index, of its declared type, each time evaluation reaches it. It
  // need last only until the next call.
  using VariableSource = absl::FunctionRef<const Datum&(size_t)>;
  // Gives what the definition's Bind made, if evaluation reaches a top-level
  // name. The game must last until the evaluation ends.
  using GameSource = absl::FunctionRef<const Game&()>;

  Evaluator(const Formula& formula, Budget& budget);
  Evaluator(Evaluator&&) noexcept;
  ~Evaluator();

  // Whatever the sources throw passes through, and the Evaluator stays usable. They must not use
  // it.
  Datum Evaluate(VariableSource variables, GameSource game);
  // The value's truth, as `if` sees it.
  bool Holds(VariableSource variables, GameSource game);

 private:
  class Run;

  std::unique_ptr<Run> run_;
};

// The value that `name=text` gives a parameter or a field: text as it stands, and anything else as
// an expression, which sees `names`. Throws Error unless the value suits the variable's type.
Datum EvaluateSetting(const Variable& variable, std::string_view text, const NamedData& names,
                      Budget& budget);

// Throws Error if `text`, which has failed as the value of `variable`, uses a name that only the
// game's rules file defines. It sees the `earlier` settings.
void RefuseNameOfFile(const Outline& outline, const Variable& variable, std::string_view text,
                      std::vector<Variable> earlier, Budget& budget);

// `value` as the variable's type, where a list may stand for a set, a set or a tuple for a list,
// and a bool for an int or the other way round. Any value suits a dynamic type as it is. Throws
// Error if it does not suit.
Datum ConvertSetting(const Variable& variable, const Datum& value);

}  // namespace zermelo
