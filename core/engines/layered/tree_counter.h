#pragma once

#include "core/base/integer.h"
#include "core/engines/census/census.h"
#include "core/engines/layered/layered_game.h"

namespace zermelo {

// Sets Census::tree and Census::by_ply. The first player leads by `margin` at the root.
// REQUIRES: the game has been listed, and is not cyclic.
void CountTreeInLayers(LayeredGame& game, const Integer& margin, Census& census);

}  // namespace zermelo
