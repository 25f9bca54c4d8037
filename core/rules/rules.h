#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "core/base/budget.h"
#include "core/game/definition.h"

namespace zermelo {

struct RulesOptions {
  bool has_proved_symmetry = false;
  bool is_misere = false;  // The winner and the loser are swapped at every ending.
};

// Parses and checks a rules file, which is called `name` in errors. The result does not keep
// `budget`. Its Bind runs the file's top level; for a file with sums it gives the game of one part.
// Throws Error, with the place in the file, for bad rules or a limit of limits.h.
std::shared_ptr<const Definition> ReadRules(std::string name, std::string source, Budget& budget,
                                            const RulesOptions& options = {});

// Whether `definition` is a rules file with a parameter or a constant of this name.
bool DefinesValue(const Definition& definition, std::string_view name);

}  // namespace zermelo
