#include "core/query/census.h"

namespace zermelo {

Census TakeCensus(QueryContext& context, const CensusOptions& options) {
  if (options.values && options.depth) {
    throw Error(Reason::kBadRequest,
                "values need the whole game, so they cannot be combined with a depth");
  }
  return context.Checked([&] {
    Walk& walk = context.Rewind();
    return walk.Explained([&] {
      return Enumerate(context.instance().game(), walk.position(), walk.margin(), options,
                       context.budget());
    });
  });
}

}  // namespace zermelo
