#pragma once

#include "absl/functional/function_ref.h"
#include "core/base/budget.h"
#include "core/query/shelf.h"
#include "zermelo/v1/query.pb.h"
#include "zermelo/v1/result.pb.h"

namespace zermelo::server {

// Takes an answer's rows as they are found. It may block, and may throw.
using RowSink = absl::FunctionRef<void(v1::Row)>;

// Answers a query on the calling thread, whatever route it came by. `budget` stands in for the
// query's own, and carries the progress. `shelf` keeps solvers warm between queries. Throws Error.
v1::Result Execute(const v1::Query& query, Budget& budget, Shelf& shelf, RowSink emit);

}  // namespace zermelo::server
