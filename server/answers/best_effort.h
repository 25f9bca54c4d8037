#pragma once

#include <chrono>
#include <optional>

#include "server/answers/execute.h"

namespace zermelo::server {

// Throws Error if the query asks for a best effort at a verb that has none.
void CheckBestEffort(const v1::Query& query);

// Gives `offer` each answer that is not proved, as its move changes.
v1::Result AnswerWithBestEffort(const v1::Query& query, Budget& budget, SolverCache& cache,
                                std::optional<std::chrono::steady_clock::time_point> deadline,
                                absl::FunctionRef<void(v1::Result)> offer);

}  // namespace zermelo::server
