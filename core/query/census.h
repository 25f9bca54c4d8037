#pragma once

#include "core/engines/census/enumeration.h"
#include "core/query/query_context.h"

namespace zermelo {

// Counts the positions and the complete games.
Census TakeCensus(QueryContext& context, const CensusOptions& options = {});

}  // namespace zermelo
