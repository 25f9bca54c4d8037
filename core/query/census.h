#pragma once

#include "core/query/study.h"
#include "core/search/enumeration.h"

namespace zermelo {

// Counts the positions and the complete games.
Census TakeCensus(Study& study, const CensusOptions& options = {});

}  // namespace zermelo
