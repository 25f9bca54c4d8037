// What the expressions of a sweep can ask about a cell's position.

#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/game/definition.h"
#include "core/query/walk.h"

namespace zermelo {

// What solving the cell has cost so far.
struct CellCost {
  int64_t microseconds = 0;
  int64_t visited = 0;
};

struct CellResult {
  const char* name;
  DatumType type;
  // Leaves the walk where it was. Null for a cost.
  Datum (*solve)(GameInstance& instance, Walk& walk);
  // Is asked once the winner is known.
  int64_t CellCost::* cost;
  std::optional<Measure> measure;  // If an array may hold it.
};

// The first is the winner. With `int_labels`, `wins` holds ints.
std::vector<CellResult> CellResults(bool int_labels);

}  // namespace zermelo
