#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "core/engines/census/layer.h"
#include "core/tables/positions/position_set.h"

namespace zermelo {

// The positions of a layer for each ply, whose keys have `words` words.
std::unique_ptr<PositionSet> NewLayerPositions(size_t words, std::vector<Layer> layers);

}  // namespace zermelo
