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
  size_t best_index = 0;                 // Of that move.
};

// Who wins, and how to begin.
Evaluation Evaluate(QueryContext& context);

struct SolveOptions {
  size_t steps = 0;                  // How many moves to give in detail.
  std::optional<size_t> first_move;  // The index of a best move, if the line must begin with it.
};

struct Solution {
  Verdict verdict;
  Line line;
  bool is_truncated = false;  // The line is only the start of a very long one.
};

// Who wins, and a line of best play.
Solution Solve(QueryContext& context, const SolveOptions& options = {});

}  // namespace zermelo
