#pragma once

#include "core/query/query_context.h"
#include "zermelo/v1/solver.pb.h"

namespace zermelo::server {

// These use the budget's store of tables, and throw Error if it has none.
v1::BuildTableResult AnswerBuildTable(const v1::Query& query, QueryContext& context);
v1::ListTablesResponse ListTables(const v1::ListTablesRequest& request, Budget& budget);
v1::DeleteTableResponse DeleteTable(const v1::DeleteTableRequest& request, Budget& budget);

}  // namespace zermelo::server
