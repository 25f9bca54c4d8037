#pragma once

#include <cstdint>
#include <optional>

#include "absl/functional/function_ref.h"
#include "core/query/query_context.h"
#include "core/query/verdict.h"

namespace zermelo {

struct LinesOptions {
  std::optional<uint64_t> limit;
  bool best = false;  // Keep only the games in which every move is a best one.
};

struct PlayedGame {
  Line line;
  std::optional<Verdict> outcome;  // Absent if the line stops at a repetition, or at UNKNOWN.
};

struct LinesSummary {
  uint64_t count = 0;
  bool truncated = false;    // There are more than the limit.
  bool has_unknown = false;  // One stops at UNKNOWN.
};

// Gives `emit` every complete game, in the rules' order. `emit` may block, and may throw.
LinesSummary ListLines(QueryContext& context, const LinesOptions& options,
                       absl::FunctionRef<void(const PlayedGame&)> emit);

}  // namespace zermelo
