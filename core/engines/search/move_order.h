#pragma once

#include "core/engines/graph/expander.h"

namespace zermelo {

// Whether a search for who wins from `key` should try the rules' last move first. People list moves
// in a natural order, such as ascending, whose better end may be either. It solves the ends of some
// seeded random games both ways, which takes up to 400,000 positions.
bool IsBetterBackwards(Expander& expander, PositionView key);

}  // namespace zermelo
