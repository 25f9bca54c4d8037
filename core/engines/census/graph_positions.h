#pragma once

#include <memory>

#include "core/engines/census/state_space.h"
#include "core/engines/census/values.h"
#include "core/tables/positions/position_set.h"

namespace zermelo {

// The positions of a space that has been explored. `depth_ends` has the number that follows those
// of each depth. `values` may be null.
std::unique_ptr<PositionSet> NewGraphPositions(std::unique_ptr<StateSpace> space,
                                               const Array<StateSpace::Id>& depth_ends,
                                               std::unique_ptr<GraphValues> values);

}  // namespace zermelo
