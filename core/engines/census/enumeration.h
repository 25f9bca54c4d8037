#pragma once

#include <memory>
#include "core/base/integer.h"
#include "core/engines/census/census.h"  // IWYU pragma: export
#include "core/game/game.h"

namespace zermelo {

// Counts what can be reached from `root`, where the first player already leads by `margin`.
Census Enumerate(const Game& game, PositionView root, const Integer& margin,
                 const CensusOptions& options, Budget& budget, const CensusTuning& tuning = {});

// Lists the same positions, and with `values` solves them. Both of these work in memory alone.
std::unique_ptr<PositionSet> ListInMemory(const Game& game, PositionView root, bool values,
                                          Budget& budget, const CensusTuning& tuning = {});

}  // namespace zermelo
