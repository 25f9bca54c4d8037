#pragma once

#include "core/base/budget.h"
#include "server/answers/execute.h"

namespace zermelo::server {

// REQUIRES, for both: the query has `positions`.

// Throws Error for a bad game or expression.
void CheckPositions(const v1::Query& query, Budget& budget);
v1::Result AnswerPositions(const v1::Query& query, Budget& budget, RowSink emit);

}  // namespace zermelo::server
