#pragma once

#include "core/base/budget.h"
#include "server/answers/execute.h"

namespace zermelo::server {

// The answer and the subject of a query whose verb is `sweep`. Throws Error.
v1::Result AnswerSweep(const v1::Query& query, Budget& budget, RowSink emit);

}  // namespace zermelo::server
