#pragma once

#include <chrono>
#include <cstddef>
#include <optional>
#include <string>

#include "absl/functional/function_ref.h"
#include "core/query/query_context.h"

namespace zermelo {

struct BestEffortOptions {
  // It returns a little before this.
  std::optional<std::chrono::steady_clock::time_point> deadline;
  // Finds the exact answer, once it is known who wins, and may be called again if it runs out. It
  // is given the index of a best move, unless the game is over. That is not the first best move, in
  // general.
  absl::FunctionRef<void(std::optional<size_t> move)> answer;
  // Is given the best move so far, whenever that changes.
  absl::FunctionRef<void(const std::string& move)> offer;
};

// Tries for the exact answer. If time or memory runs out, or the answer depends on UNKNOWN, it
// gives instead the label of a move that is not known to lose, unless all are.
//
// `context` must have been made with `clock`, a child of `question` that stops with it. This sets
// the time of `clock`, and leaves it with no limit.
std::optional<std::string> AnswerOrGuess(QueryContext& context, Budget& clock, Budget& question,
                                         const BestEffortOptions& options);

}  // namespace zermelo
