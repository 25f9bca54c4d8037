#include "core/query/look.h"

namespace zermelo {

View Look(QueryContext& context) {
  Walk& walk = context.Rewind();
  const Line line = walk.LineFromRoot(0);
  return {walk.LegalMoves(), walk.Ending(), line.first_total, line.second_total, line.is_unknown};
}

}  // namespace zermelo
