#pragma once

#include <memory>

#include "core/engines/plan/plan.h"
#include "core/query/tables/game_tables.h"

namespace zermelo {

// Reads a position's value from the tables, or leaves it to the plan's solver if none has it. All
// must outlive it.
std::unique_ptr<Solver> NewTableSolver(const Game& game, Goal goal, GameTables& tables, Plan& plan,
                                       Budget& budget);

}  // namespace zermelo
