// What a Formula can see, and what its value is for.

#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/game/definition.h"

namespace zermelo {

struct FormulaScope {
  // A name may have a dot, as in "solved.score". A leaf may also be an outcome, which is then a
  // winner and never WIN or LOSS, or millionths, which can only be added, multiplied and compared.
  std::vector<Variable> variables;
  // If it is a rules file, its top-level names come after the variables. It must outlive the
  // Formula.
  const Definition* definition = nullptr;
  // Names that may not be used as values, each with the reason.
  std::map<std::string, std::string, std::less<>> refusals;
};

struct FormulaUse {
  static FormulaUse ToSet(const DatumType& type) {
    return {.lists = type.list_depth(), .is_dynamic = type.is_dynamic()};
  }

  bool is_test = false;     // Only its truth is wanted.
  int lists = 0;            // It sets a list nested this deep, so braces around items mean a list.
  bool is_dynamic = false;  // It sets a variable of any type: see object_notation.h.
};

}  // namespace zermelo
