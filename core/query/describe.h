#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/base/budget.h"
#include "core/game/definition.h"
#include "core/query/setup.h"
#include "core/query/symmetry/status.h"

namespace zermelo {

struct Description {
  Outline outline;
  // One for each of the outline's: the defaults, unless a setting changed them.
  std::vector<std::string> parameter_values;
  std::vector<std::string> field_values;
  bool scored = false;
  std::vector<std::string> players;  // For matches.
  std::optional<Storage> storage;
  std::optional<SymmetryStatus> symmetry;  // If `canonical` was checked.
};

// The catalogue, in order of name.
std::vector<Outline> ListGames();

// Sets a game up without solving it. Throws Error for a bad game or setting.
Description Describe(const GameSource& source, const std::vector<Setting>& settings, Budget& budget,
                     bool check_canonical = false);

}  // namespace zermelo
