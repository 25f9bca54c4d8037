#pragma once

#include <optional>

#include "core/engines/census/census.h"
#include "core/engines/graph/bulk_expander.h"

namespace zermelo {

// The census of a win/loss game in which every move leads to a position of the next ply, and every
// position has as many words as the key `root`. Gives nothing if it finds that this is no such
// game, or that the rules fail, or if one of its own limits runs out. So too if memory does, unless
// the budget has a disk, which is then the better way on.
std::optional<Enumerated> CountInLayers(BulkExpander& bulk, PositionView root,
                                        const CensusOptions& options, const CensusTuning& tuning);

}  // namespace zermelo
