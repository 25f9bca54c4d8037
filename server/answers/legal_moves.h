// Where the moves of an answer lead.

#pragma once

#include <chrono>
#include <cstddef>
#include <optional>

#include "core/query/query_context.h"
#include "zermelo/v1/query.pb.h"
#include "zermelo/v1/result.pb.h"

namespace zermelo::server {

// Unless the query wants no detail, both fill in the points and the position, within the limits of
// state.proto.

// `index` is that of the best move.
void DescribeBestMove(const v1::Query& query, QueryContext& context, size_t index,
                      v1::EvaluateResult& result);

// For a result of `look` or `analyze`, which has all the moves. Any other is left as it is.
void DescribeMoves(const v1::Query& query, QueryContext& context,
                   std::optional<std::chrono::steady_clock::time_point> deadline,
                   v1::Result& result);

}  // namespace zermelo::server
