#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/query/query_context.h"
#include "core/query/verdict.h"

namespace zermelo {

class PieceExecutor;

struct AnalyzedMove {
  std::string move;
  std::optional<Verdict>
      verdict;  // Absent if it depends on UNKNOWN. Its distance includes this move.
  // If the move loses and the opponent is then to move: the answer that beats it.
  std::optional<std::string> reply;
};

struct Analysis {
  std::optional<Verdict> verdict;   // Likewise.
  std::vector<AnalyzedMove> moves;  // In the rules' order.
};

// The verdict after each legal move.
Analysis Analyze(QueryContext& context, bool gives_replies = true);

// Whether it may pay to judge the moves apart: there are several, and they are searched one by one.
// A sum, or a game with a solver of its own, finds them all together.
bool MovesAreIndependent(QueryContext& context);

// The same analysis, with the moves judged by `executor`. Where several replies win, it may give
// another.
Analysis Analyze(QueryContext& context, PieceExecutor& executor);

}  // namespace zermelo
