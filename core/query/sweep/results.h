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
  // In a scored game, the distance is that of a line of play.
  bool FollowsFromValue(bool is_scored) const {
    return measure == Measure::kWinner || measure == Measure::kScore ||
           (measure == Measure::kDistance && !is_scored);
  }

  const char* name;
  DatumType type;
  // Leaves the walk where it was. Null for a cost.
  Datum (*solve)(GameInstance& instance, Walk& walk);
  // Is asked once the winner is known.
  int64_t CellCost::* cost;
  std::optional<Measure> measure;  // If an array may hold it.
  bool has_bare_name = true;       // Or else it is only solved.NAME.
};

// FIRST, SECOND or DRAW, by the sign of the first player's lead.
Datum WinnerDatum(int64_t lead);

// The first is the winner. With `int_labels`, `wins` holds ints.
std::vector<CellResult> CellResults(bool int_labels);

}  // namespace zermelo
