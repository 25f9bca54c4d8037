#include "core/query/census.h"

namespace zermelo {

Census TakeCensus(Study& study, const CensusOptions& options) {
  if (options.values && options.depth) {
    throw Error(Reason::kBadRequest,
                "values need the whole game, so they cannot be combined with a depth");
  }
  return study.Checked([&] {
    Walk& walk = study.Rewind();
    return walk.Explained([&] {
      return Enumerate(study.bench().game(), walk.position(), walk.margin(), options,
                       study.budget());
    });
  });
}

}  // namespace zermelo
