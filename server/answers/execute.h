#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "core/base/budget.h"
#include "core/query/solver_cache.h"
#include "zermelo/v1/job.pb.h"
#include "zermelo/v1/query.pb.h"
#include "zermelo/v1/result.pb.h"

namespace zermelo {
class PieceExecutor;
}  // namespace zermelo

namespace zermelo::server {

// Takes an answer's rows as they are found. It may block, and may throw.
using RowSink = absl::FunctionRef<void(v1::Row)>;

// What a sweep that can be interrupted needs.
struct SweepCheckpointing {
  v1::SweepCheckpoint done;                 // Where to go on from.
  std::vector<std::string> earlier_values;  // Of the cells before that, if a period is sought.
  // Each covers exactly the rows given so far. It may block, and may throw.
  std::function<void(v1::SweepCheckpoint)> on_checkpoint;
};

// When the answer is due.
struct Deadline {
  std::optional<std::chrono::steady_clock::time_point> at;
  // For Query.best_effort: takes the answer that is to be given, if the work is not done by then.
  std::function<void(v1::Result)> offer;
};

// Answers a query on the calling thread, whatever route it came by. `budget` stands in for the
// query's own, and carries the progress. `cache` keeps solvers warm between queries. An `executor`
// takes a sweep, and a long analysis if that pays. Throws Error, or what the executor does.
v1::Result Execute(const v1::Query& query, Budget& budget, SolverCache& cache, RowSink emit,
                   const Deadline& deadline = {}, const SweepCheckpointing& checkpointing = {},
                   PieceExecutor* executor = nullptr);

// Sets a query up without solving anything. Throws Error if that shows it to be bad.
void CheckQuery(const v1::Query& query, Budget& budget, SolverCache& cache);

bool GivesRows(const v1::Query& query);

// The same for queries that one piece of work can answer, whatever their time limits. Empty for one
// that gives rows, which come at the pace of their reader, and for one whose answer goes by its
// time limit.
std::string SharingKey(const v1::Query& query);

}  // namespace zermelo::server
