#pragma once

#include <mutex>

#include "core/base/budget.h"
#include "core/query/solver_cache.h"
#include "zermelo/v1/solver.pb.h"

namespace zermelo::server {

// Makes the verb `evaluate`. Throws Error if the query has another.
void SetEvaluateVerb(v1::Query& query);

// The answer to EvaluateMany, which can be read while it grows.
class Batch {
 public:
  // Throws Error for a fault in what the positions share.
  Batch(const v1::EvaluateManyRequest& request, Budget& budget, SolverCache& cache);

  // Evaluates each position, with the arguments of the constructor. Throws Error if `budget` stops.
  // If it `is_trial`, a lack of memory is no position's own error, and is thrown too.
  void Run(const v1::EvaluateManyRequest& request, Budget& budget, SolverCache& cache,
           bool is_trial);

  // The positions that Run has not finished are out of time. Call it once, from any thread.
  v1::EvaluateManyResponse TakeResponse();

 private:
  const int count_;
  std::mutex mutex_;
  v1::EvaluateManyResponse response_;
};

}  // namespace zermelo::server
