#include "server/jobs/manager.h"

#include <google/protobuf/util/time_util.h>

#include <chrono>
#include <future>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "server/answers/convert.h"
#include "server/answers/execute.h"
#include "server/answers/failure.h"
#include "server/jobs/states.h"

namespace zermelo::server {
namespace {

using google::protobuf::util::TimeUtil;
using Clock = std::chrono::steady_clock;

constexpr size_t kMostKeyBytes = 256;
constexpr std::chrono::milliseconds kBetweenReports{200};

[[noreturn]] void RefuseRequest(const std::string& why) {
  throw Refusal(v1::ERROR_REASON_BAD_REQUEST, why);
}

// For a job that has made no report.
v1::Progress Waiting(const v1::Job& job) {
  v1::Progress progress;
  progress.set_phase("starting");
  if (job.state() == v1::JOB_STATE_QUEUED) ShowWait(v1::WAIT_PLACE, progress);
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  const std::chrono::milliseconds submitted(TimeUtil::TimestampToMilliseconds(job.submit_time()));
  progress.set_seconds(std::max(0.0, std::chrono::duration<double>(now - submitted).count()));
  return progress;
}

}  // namespace

JobManager::JobManager(const JobOptions& options, Scheduler& scheduler, Dispatcher* dispatcher)
    : options_(options),
      scheduler_(scheduler),
      store_(options.data_dir),
      runner_(store_, scheduler, dispatcher, options) {}

v1::SubmitJobResponse JobManager::Submit(const v1::SubmitJobRequest& request) {
  if (request.idempotency_key().size() > kMostKeyBytes) {
    RefuseRequest("an idempotency key may be at most 256 bytes");
  }
  Check(request.query());
  auto response = store_.Add(request.query(), request.idempotency_key(), options_.unfinished);
  if (response.created()) LogState(response.job());
  runner_.Wake();
  Complete(*response.mutable_job());
  return response;
}

v1::Job JobManager::Get(const std::string& id) {
  v1::Job job = store_.Get(id);
  Complete(job);
  *job.mutable_query() = store_.QueryOf(id);
  if (job.state() != v1::JOB_STATE_SUCCEEDED) return job;
  v1::Event last = store_.EventOf(id, job.events());
  // Chunks come before a big result, and the result that follows rows is only a summary.
  const bool whole = last.has_result() && (job.events() == 1 || job.rows() > 0);
  if (whole) *job.mutable_result() = std::move(*last.mutable_result());
  return job;
}

v1::ListJobsResponse JobManager::List(const v1::ListJobsRequest& request) {
  v1::ListJobsResponse page = store_.List(request, runner_.Waiting());
  for (v1::Job& job : *page.mutable_jobs()) Complete(job);
  return page;
}

v1::Job JobManager::Cancel(const std::string& id) {
  bool changed = false;
  v1::Job cancelled = store_.Update(id, [&](v1::Job& job) {
    Fail({v1::ERROR_REASON_CANCELLED, "the job was cancelled"}, job);
    changed = true;
  });
  if (changed) LogState(cancelled);
  runner_.Drop(id);
  Complete(cancelled);
  return cancelled;
}

void JobManager::Delete(const std::string& id) {
  store_.Delete(id);
  runner_.Drop(id);
}

void JobManager::Watch(const v1::WatchJobRequest& request,
                       absl::FunctionRef<void(const v1::WatchJobResponse&)> send) {
  const absl::Cleanup leave = [this] { --watchers_; };
  if (++watchers_ > options_.watchers) {
    throw Refusal(v1::ERROR_REASON_QUEUE_FULL, "the server has too many watchers; try again later");
  }
  v1::WatchJobResponse response;
  response.set_cursor(request.cursor());
  auto next_report = Clock::now();
  for (uint64_t changes_seen = 0;;
       changes_seen = store_.changes().Await(request.id(), changes_seen, kBetweenReports / 2)) {
    v1::Job job = store_.Get(request.id());
    if (response.cursor() > job.events()) RefuseRequest("the cursor is past the job's last event");
    // Fragments are stored together, so progress never comes between them.
    while (response.cursor() < job.events()) {
      response.set_cursor(response.cursor() + 1);
      *response.mutable_event() = store_.EventOf(job.id(), response.cursor());
      send(response);
    }
    if (job.has_error()) {
      const v1::JobError& error = job.error();
      throw Refusal({.reason = error.reason(), .message = error.message(), .known = error.known()});
    }
    if (IsFinished(job)) return;
    if (runner_.stopped()) throw Refusal(Stopping());
    if (Clock::now() < next_report) continue;
    next_report = Clock::now() + kBetweenReports - std::chrono::milliseconds(10);
    Complete(job);
    *response.mutable_event()->mutable_progress() =
        job.has_progress() ? job.progress() : Waiting(job);
    send(response);
  }
}

// Setting a game up runs the caller's rules, so it is done by a worker, under a budget.
void JobManager::Check(const v1::Query& query) {
  if (query.verb_case() == v1::Query::VERB_NOT_SET) {
    RefuseRequest("the query has no verb that this server knows");
  }
  v1::Budget budget = query.budget();
  if (budget.has_time_limit() && FromProto(budget.time_limit()).count() <= 0) {
    RefuseRequest("the time limit must be positive");
  }
  *budget.mutable_time_limit() = TimeUtil::SecondsToDuration(1);
  const auto ended = std::make_shared<std::promise<TaskResult>>();
  auto outcome = ended->get_future();
  scheduler_.Submit({.budget = budget,
                     .work =
                         [query, &cache = scheduler_.cache()](const Attempt& attempt) {
                           CheckQuery(query, attempt.budget, cache);
                           return std::any();
                         },
                     .on_end = [ended](TaskResult end) { ended->set_value(std::move(end)); }});
  const auto failure = outcome.get().failure;
  if (failure && failure->reason != v1::ERROR_REASON_OUT_OF_TIME &&
      failure->reason != v1::ERROR_REASON_OUT_OF_MEMORY &&
      failure->reason != v1::ERROR_REASON_QUEUE_FULL) {
    throw Refusal(*failure);
  }
}

void JobManager::Complete(v1::Job& job) {
  if (job.state() == v1::JOB_STATE_RUNNING) {
    if (auto progress = runner_.ProgressOf(job.id()))
      *job.mutable_progress() = std::move(*progress);
    if (job.progress().wait() == v1::WAIT_PLACE) job.set_state(v1::JOB_STATE_QUEUED);
  }
  if (IsFinished(job) && options_.retention.count() > 0) {
    *job.mutable_expire_time() =
        job.finish_time() + TimeUtil::MillisecondsToDuration(options_.retention.count());
  }
}

}  // namespace zermelo::server
