// Goes through every position of a finite game whose rules give UNKNOWN at some of them.

#pragma once

#include <memory>

#include "core/engines/census/census.h"
#include "core/game/game.h"

namespace zermelo {

// It has no counts of the tree, or by ply.
Census CountAroundUnknown(const Game& game, PositionView root, bool values, Budget& budget);

// A value may have kUnknownCode or kUnknownDistanceCode.
std::unique_ptr<PositionSet> ListAroundUnknown(const Game& game, PositionView root, Budget& budget);

}  // namespace zermelo
