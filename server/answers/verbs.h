#pragma once

#include "core/query/query_context.h"
#include "server/answers/execute.h"

namespace zermelo::server {

// Answers any verb that is about one position. An `executor` takes an analysis.
v1::Result AnswerAboutPosition(const v1::Query& query, QueryContext& context, RowSink emit,
                               PieceExecutor* executor = nullptr);

}  // namespace zermelo::server
