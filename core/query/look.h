#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/query/query_context.h"
#include "core/query/verdict.h"

namespace zermelo {

// What a player at the board can see.
struct View {
  std::vector<std::string> moves;      // In the rules' order.
  std::optional<Verdict> outcome;      // If the game is over.
  std::optional<Integer> first_total;  // Scored games.
  std::optional<Integer> second_total;
  bool is_unknown = false;  // The rules give UNKNOWN here.
};

// Solves nothing.
View Look(QueryContext& context);

struct LegalMove {
  Step step;
  std::optional<size_t> symmetric_to;  // The first move with its key in MoveKeys, if earlier.
};

// In the rules' order, for as long as `visit` returns true.
void ForEachLegalMove(QueryContext& context, absl::FunctionRef<bool(const LegalMove&)> visit);

}  // namespace zermelo
