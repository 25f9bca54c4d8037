// Finds the loops whose moves form arithmetic progressions, such as taking any number from a heap
// or splitting it anywhere, so that an array kernel can take each progression whole.
//
// It follows one path through a loop's body: the one that makes the most moves. On that path every
// value must be the same in each turn, or an affine function of the turn's number, and so must both
// sides of each test. Code is put before the loop, as a vectoriser would put it. That counts the
// turns that keep to the path, and works out the first, the second and the last of them. Whatever
// holds of an affine value at both ends holds between them, so no other turn can fail. The loop
// itself then takes any turns that are left.

#pragma once

#include "core/game/coordinates.h"
#include "core/rules/ir/program.h"

namespace zermelo::rules {

// The moves stay the same, but for their order. See Op::kProgression.
// REQUIRES: the function has been specialised, and makes no labels.
Progressions GroupProgressions(Function& function);

}  // namespace zermelo::rules
