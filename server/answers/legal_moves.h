// Where the moves of an answer lead.

#pragma once

#include <cstddef>

#include "core/query/query_context.h"
#include "server/answers/states.h"
#include "zermelo/v1/result.pb.h"

namespace zermelo::server {

// `index` is that of the best move.
void DescribeBestMove(QueryContext& context, size_t index, StateWriter& states,
                      v1::EvaluateResult& result);

// These describe as many moves as `states` has room for.

// REQUIRES: the result has all the moves.
void DescribeMoves(QueryContext& context, StateWriter& states, v1::AnalyzeResult& result);
void DescribeMoves(QueryContext& context, StateWriter& states, v1::LookResult& result);

}  // namespace zermelo::server
