#include "server/answers/batch.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <optional>
#include <utility>

#include "core/base/error.h"
#include "server/answers/convert.h"
#include "server/answers/execute.h"
#include "server/answers/failure.h"

namespace zermelo::server {
namespace {

constexpr int kMostPositions = 10'000;
constexpr size_t kMostDetailedBytes = size_t{64} << 20;

void SetError(const wire::Failure& failure, v1::Evaluation& evaluation) {
  v1::EvaluationError& error = *evaluation.mutable_error();
  error.set_reason(failure.reason);
  error.set_message(wire::FitTrailers(failure.message));
  if (failure.known.ByteSizeLong() > 0) *error.mutable_known() = failure.known;
}

v1::Evaluation EvaluateOne(const v1::Query& query, std::optional<std::chrono::nanoseconds> time,
                           Budget& whole, SolverCache& cache) {
  Progress progress(&whole.progress());
  v1::Evaluation evaluation;
  try {
    // A best effort keeps its own clock, and must be left time to answer.
    Budget budget(whole, {.time = query.best_effort() ? std::nullopt : time,
                          .cancel = whole.stopped(),
                          .progress = &progress});
    Deadline deadline;
    if (time) deadline.at = std::chrono::steady_clock::now() + *time;
    *evaluation.mutable_result() = Execute(query, budget, cache, [](const v1::Row&) {}, deadline);
  } catch (const Error&) {
    whole.Poll();
    SetError(WithKnown(FailureOfCurrentException(), progress), evaluation);
  }
  return evaluation;
}

}  // namespace

void SetEvaluateVerb(v1::Query& query) {
  if (query.verb_case() != v1::Query::VERB_NOT_SET && !query.has_evaluate()) {
    throw Error(Reason::kBadRequest,
                "Evaluate takes no verb but evaluate; call Run for the others");
  }
  query.mutable_evaluate();
}

Batch::Batch(const v1::EvaluateManyRequest& request, Budget& budget, SolverCache& cache)
    : count_(request.positions_size()) {
  if (count_ > kMostPositions) {
    throw Error(Reason::kLimitPassed,
                fmt::format("there are {} positions, past the limit of {} in one call", count_,
                            kMostPositions));
  }
  if (request.has_position_time_limit() && FromProto(request.position_time_limit()).count() <= 0)
    throw Error(Reason::kBadRequest, "position_time_limit must be positive");
  if (request.query().best_effort() && !request.has_position_time_limit())
    throw Error(Reason::kBadRequest, "a best effort for many positions needs position_time_limit");
  CheckGame(FromProto(request.query()), budget, cache);
}

void Batch::Run(const v1::EvaluateManyRequest& request, Budget& budget, SolverCache& cache,
                bool is_trial) {
  std::optional<std::chrono::nanoseconds> time;
  if (request.has_position_time_limit()) time = FromProto(request.position_time_limit());
  MemoryCharge charge(budget);
  size_t bytes = 0;
  v1::Query query = request.query();
  SetEvaluateVerb(query);
  for (const v1::PositionToEvaluate& position : request.positions()) {
    query.clear_start();
    query.clear_after();
    if (!position.has_start()) *query.mutable_after() = request.query().after();
    if (position.has_start() || request.query().has_start())
      *query.mutable_start() = position.has_start() ? position.start() : request.query().start();
    query.mutable_after()->MergeFrom(position.after());
    v1::Evaluation evaluation;
    if (bytes > budget.memory().limit() / 2) {
      SetError({v1::ERROR_REASON_OUT_OF_MEMORY,
                "the answers fill the memory budget; send fewer positions"},
               evaluation);
    } else {
      if (bytes > std::min(kMostDetailedBytes, budget.memory().limit() / 8))
        query.set_detail(v1::DETAIL_NONE);
      evaluation = EvaluateOne(query, time, budget, cache);
      if (evaluation.has_result() && query.detail() != request.query().detail())
        evaluation.mutable_result()->mutable_subject()->add_notes(
            "The answers are large, so this one has no states.");
      charge.Add(evaluation.SpaceUsedLong());
      bytes += evaluation.SpaceUsedLong();
    }
    if (is_trial && evaluation.error().reason() == v1::ERROR_REASON_OUT_OF_MEMORY)
      throw Error(Reason::kOutOfMemory, evaluation.error().message());
    const std::scoped_lock lock(mutex_);
    *response_.add_evaluations() = std::move(evaluation);
  }
}

v1::EvaluateManyResponse Batch::TakeResponse() {
  std::unique_lock lock(mutex_);
  v1::EvaluateManyResponse response = std::exchange(response_, {});
  lock.unlock();
  while (response.evaluations_size() < count_) {
    SetError(
        {v1::ERROR_REASON_OUT_OF_TIME, "the call's time limit ran out, so the answer is unknown"},
        *response.add_evaluations());
  }
  return response;
}

}  // namespace zermelo::server
