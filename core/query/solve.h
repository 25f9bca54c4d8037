#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "core/query/query_context.h"
#include "core/query/verdict.h"

namespace zermelo {

struct Evaluation {
  Verdict verdict;
  std::optional<std::string> best_move;  // Absent if the game is over.
};

// Who wins, and how to begin.
Evaluation Evaluate(QueryContext& context);

struct SolveOptions {
  size_t steps = 0;  // How many moves to give in detail.
};

struct Solution {
  Verdict verdict;
  Line line;
};

// Who wins, and a line of best play.
Solution Solve(QueryContext& context, const SolveOptions& options = {});

}  // namespace zermelo
