#include "core/query/look.h"

#include "core/query/move_keys.h"

namespace zermelo {

View Look(QueryContext& context) {
  Walk& walk = context.Rewind();
  const Line line = walk.LineFromRoot(0);
  return {walk.LegalMoves(), walk.Ending(), line.first_total, line.second_total, line.is_unknown};
}

void ForEachLegalMove(QueryContext& context, absl::FunctionRef<bool(const LegalMove&)> visit) {
  Walk& walk = context.Rewind();
  if (walk.IsUnknown() || walk.Ending()) return;
  MoveKeys keys(context.instance());
  WordIndex seen(0, context.budget());
  ChargedVector<size_t> first_moves(context.budget());  // For each key.
  size_t index = 0;
  walk.Traverse([&] {
    if (walk.depth() == 0) return Walk::Next::kDescend;
    LegalMove move = {walk.LastStep()};
    const auto [id, is_new] = seen.Add(walk.Explained([&] { return keys.KeyOf(move.step); }));
    if (is_new) {
      first_moves.push_back(index);
    } else {
      move.symmetric_to = first_moves[id];
    }
    ++index;
    return visit(move) ? Walk::Next::kSkip : Walk::Next::kStop;
  });
}

}  // namespace zermelo
