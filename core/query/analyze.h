#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/query/study.h"
#include "core/query/verdict.h"

namespace zermelo {

struct AnalyzedMove {
  std::string move;
  Verdict verdict;  // Its distance includes this move.
  // If the move loses and the opponent is then to move: the answer that beats it.
  std::optional<std::string> reply;
};

struct Analysis {
  Verdict verdict;
  std::vector<AnalyzedMove> moves;  // In the rules' order.
};

// The verdict after each legal move.
Analysis Analyze(Study& study);

}  // namespace zermelo
