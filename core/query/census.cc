#include "core/query/census.h"
#include "core/engines/plan/whole_game.h"

namespace zermelo {

Census TakeCensus(QueryContext& context, const CensusOptions& options) {
  if (options.values && options.depth) {
    throw Error(Reason::kBadRequest,
                "values need the whole game, so they cannot be combined with a depth");
  }
  return context.Checked([&] {
    Walk& walk = context.Rewind();
    GameTables& tables = context.instance().tables();
    return walk.Explained([&] {
      const auto table = options.values ? tables.FindWhole(walk.position()) : std::nullopt;
      CensusOptions rest = options;
      if (table) rest.values = false;
      Census census = CountWholeGame(context.instance().game(), walk.position(), walk.margin(),
                                     rest, context.budget());
      if (!table) return census;
      census.values = table->reader->description().counts;
      context.budget().progress().NoteEngine("census, with values from a table");
      return census;
    });
  });
}

}  // namespace zermelo
