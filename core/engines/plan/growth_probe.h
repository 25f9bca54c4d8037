#pragma once

#include "core/game/game.h"

namespace zermelo {

// Whether play from `root` makes positions that keep getting larger, so that the game seems to have
// no end. It expands a few thousand, and passes over failures of the rules.
bool KeepsGrowing(const Game& game, PositionView root, Budget& budget);

}  // namespace zermelo
