// The work runs on one of the scheduler's threads and writes to an OutputBuffer. The run's own
// thread empties that ten times a second, and commits each batch of rows in one transaction with
// the checkpoint that covers them. So a crash at any moment leaves a job that can go on: a sweep
// from its checkpoint, and other work from its start, dropping the rows that are stored already.

#include "server/jobs/run.h"

#include <fmt/core.h>
#include <google/protobuf/util/time_util.h>

#include <algorithm>
#include <iterator>
#include <utility>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "core/base/text.h"
#include "proto/wire/chunks.h"
#include "server/answers/convert.h"
#include "server/answers/failure.h"
#include "server/cluster/dispatcher.h"
#include "server/jobs/states.h"
#include "server/log/log.h"
#include "server/scheduling/deadline.h"

namespace zermelo::server {
namespace {

using Events = std::vector<v1::Event>;

constexpr std::chrono::milliseconds kBetweenCommits{100};
constexpr std::chrono::milliseconds kBetweenRetries{500};
constexpr size_t kMostEarlierValues = 1'000'001;  // One more than a period is sought in.

Events EventsOf(std::vector<v1::Row> rows) {
  Events whole;
  size_t filled = 0;
  for (v1::Row& row : rows) {
    const size_t bytes = row.ByteSizeLong() + 4;  // With its tag and length.
    if (whole.empty() || filled + bytes > wire::kChunkBytes) {
      whole.emplace_back();
      filled = 0;
    }
    filled += bytes;
    *whole.back().mutable_rows()->add_rows() = std::move(row);
  }
  Events events;
  for (v1::Event& event : whole) {
    std::ranges::move(wire::SplitEvent(std::move(event)), std::back_inserter(events));
  }
  return events;
}

// A sweep gives its heading again, and then only new cells. Other work gives every row again.
uint64_t RowsThatComeAgain(const v1::Job& job) {
  return job.has_checkpoint() ? std::min<uint64_t>(job.rows(), 1) : job.rows();
}

// It is tried only so often, as what crowds it out may be small and never go.
bool WasCrowdedOut(const TaskResult& result, const v1::Job& job) {
  constexpr uint32_t kMostStarts = 60;
  return job.starts() < kMostStarts && result.failure && result.failure->others_hold_memory;
}

void Conclude(const TaskResult& result, v1::Job& job) {
  job.set_starts_without_progress(0);
  if (!result.failure) {
    job.set_state(v1::JOB_STATE_SUCCEEDED);
  } else if (result.failure->reason == Stopping().reason || WasCrowdedOut(result, job)) {
    job.set_state(v1::JOB_STATE_QUEUED);
  } else {
    Fail(*result.failure, job);
  }
}

}  // namespace

void LogState(const v1::Job& job) {
  Log(job.state() == v1::JOB_STATE_FAILED ? LogLevel::kWarning : LogLevel::kInfo, "job",
      {{"job", job.id()},
       {"state", NameOf(job.state())},
       {"query", job.summary()},
       {"reason", job.has_error() ? NameOf(job.error().reason()) : ""}});
}

JobRun::JobRun(v1::Job job, JobStore& store, Scheduler& scheduler, Dispatcher* dispatcher,
               const JobOptions& options)
    : job_(std::move(job)),
      store_(store),
      scheduler_(scheduler),
      dispatcher_(dispatcher),
      options_(options),
      output_(std::make_shared<OutputBuffer>(RowsThatComeAgain(job_))) {}

void JobRun::Run() {
  job_.set_state(v1::JOB_STATE_RUNNING);
  try {
    RunAndStore();
  } catch (...) {
    const TaskResult result = {FailureOfCurrentException()};
    if (result.failure->reason == v1::ERROR_REASON_UNKNOWN_JOB) return;  // It was deleted.
    try {
      Commit([&](v1::Job& job) { Conclude(result, job); });
    } catch (const std::exception& error) {
      Log(LogLevel::kError, "store", {{"job", job_.id()}, {"message", error.what()}});
      return;
    }
  }
  if (job_.state() != v1::JOB_STATE_CANCELLED) LogState(job_);
}

void JobRun::Interrupt() {
  output_->End({Stopping()});
  const std::scoped_lock lock(mutex_);
  interrupted_ = true;
  interrupt_.notify_all();
}

std::optional<v1::Progress> JobRun::progress() {
  std::optional<v1::Progress> progress = output_->progress();
  const std::scoped_lock lock(mutex_);
  if (stalled_) ShowWait(v1::WAIT_DISK, progress ? *progress : progress.emplace());
  return progress;
}

SweepCheckpointing JobRun::ReadCheckpoint(const v1::Query& query) {
  SweepCheckpointing checkpointing = {.done = job_.checkpoint()};
  if (!query.has_sweep() || !query.sweep().where().empty()) return checkpointing;
  std::vector<std::string>& values = checkpointing.earlier_values;
  wire::Joiner joiner;
  for (uint64_t number = 1; number <= job_.events() && values.size() < kMostEarlierValues;
       ++number) {
    const v1::Event event = joiner.Add(store_.EventOf(job_.id(), number)).value_or(v1::Event());
    for (const v1::Row& row : event.rows().rows()) {
      if (row.has_heading() && row.heading().ranges_size() != 1) return checkpointing;
      if (row.cell().has_value()) values.push_back(row.cell().value());
    }
  }
  return checkpointing;
}

PartStorage JobRun::ReadParts() {
  if (dispatcher_ == nullptr) return {};
  return {job_.checkpoint().cells(), store_.PartsOf(job_.id()),
          std::bind_front(&JobStore::SaveParts, &store_, job_.id())};
}

TaskSpec JobRun::SpecFor(const v1::Query& query) {
  v1::Budget budget = query.budget();
  if (budget.has_time_limit()) {
    const auto spent = static_cast<int64_t>(job_.checkpoint().seconds() * 1e9);
    *budget.mutable_time_limit() = google::protobuf::util::TimeUtil::NanosecondsToDuration(
        std::max<int64_t>(1, FromProto(budget.time_limit()).count() - spent));
  }
  // Work that stores as it goes is one job's own.
  const bool is_own = query.has_sweep() || (query.has_analyze() && dispatcher_ != nullptr);
  return {
      .budget = std::move(budget),
      .key = is_own ? "" : SharingKey(query),
      .background = true,
      .admitted = true,
      .work =
          [checkpointing = ReadCheckpoint(query), parts = ReadParts(), query, output = output_,
           &cache = scheduler_.cache(), dispatcher = dispatcher_](const Attempt& attempt) mutable {
            const auto emit = [&](v1::Row row) { output->AddRow(attempt.slot, std::move(row)); };
            checkpointing.on_checkpoint =
                std::bind_front(&OutputBuffer::AddCheckpoint, output, std::ref(attempt.slot));
            const std::unique_ptr<PieceExecutor> executor =
                NewClusterExecutor(dispatcher, query, attempt.slot, std::move(parts));
            return wire::SplitResult(Execute(query, attempt.budget, cache, emit,
                                             StreamDeadline(attempt), checkpointing,
                                             executor.get()));
          },
      .on_progress = std::bind_front(&OutputBuffer::SetProgress, output_),
      .on_end = std::bind_front(&OutputBuffer::End, output_)};
}

void JobRun::RunAndStore() {
  const v1::Query query = store_.QueryOf(job_.id());
  is_build_ = query.has_build_table();
  const auto handle = scheduler_.Submit(SpecFor(query));
  const absl::Cleanup stop_work = [&] { handle->Abort(Stopping()); };
  while (job_.state() == v1::JOB_STATE_RUNNING) Save(output_->Take(kBetweenCommits));
}

// A build stores its layers itself, and its next run goes on from them.
bool JobRun::HasFinishedLayer() {
  const uint64_t layer = output_->progress().value_or(v1::Progress()).layer();
  if (first_layer_ == 0) first_layer_ = layer;
  return layer != first_layer_;
}

void JobRun::Save(OutputBuffer::Batch batch) {
  if (is_build_ && job_.starts_without_progress() > 0 && HasFinishedLayer()) {
    Commit([](v1::Job& job) { job.set_starts_without_progress(0); });
  }
  if (batch.rows.empty() && !batch.checkpoint && !batch.result) return;
  const size_t rows = batch.rows.size();
  // A heading is no progress, or it would excuse a crash.
  const bool progressed = batch.checkpoint || (rows > 0 && !batch.rows.back().has_heading());
  Events events = EventsOf(std::move(batch.rows));
  if (batch.result && !batch.result->failure) {
    std::ranges::move(std::any_cast<Events&>(batch.result->answer), std::back_inserter(events));
  }
  uint64_t bytes = job_.output_bytes();
  for (const v1::Event& event : events) bytes += event.ByteSizeLong();
  if (!events.empty() && bytes > options_.output_bytes) {
    throw Refusal(v1::ERROR_REASON_LIMIT_PASSED,
                  fmt::format("the answer is larger than the {} that the server keeps for a job",
                              FormatBytes(static_cast<double>(options_.output_bytes))));
  }
  Commit(
      [&](v1::Job& job) {
        job.set_rows(job.rows() + rows);
        if (batch.checkpoint) *job.mutable_checkpoint() = *batch.checkpoint;
        if (progressed) job.set_starts_without_progress(0);
        if (batch.result) Conclude(*batch.result, job);
      },
      events);
  if (batch.result && WasCrowdedOut(*batch.result, job_))
    retry_delay_ = kBetweenRetries * job_.starts();
}

// A full disk or a locked store may well mend, so it waits for that, until it is interrupted.
void JobRun::Commit(absl::FunctionRef<void(v1::Job&)> change, std::span<const v1::Event> events) {
  while (true) {
    try {
      job_ = store_.Update(job_.id(), change, events);
      const std::scoped_lock lock(mutex_);
      stalled_ = false;
      return;
    } catch (const Refusal& refusal) {
      if (refusal.reason() != v1::ERROR_REASON_DISK_FULL &&
          refusal.reason() != v1::ERROR_REASON_UNAVAILABLE) {
        throw;
      }
      std::unique_lock lock(mutex_);
      if (!std::exchange(stalled_, true)) {
        Log(LogLevel::kError, "store", {{"job", job_.id()}, {"message", refusal.what()}});
      }
      if (interrupt_.wait_for(lock, kBetweenRetries, [this] { return interrupted_; })) {
        throw Refusal(Stopping());
      }
    }
  }
}

}  // namespace zermelo::server
