#pragma once

#include <chrono>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <optional>
#include <span>

#include "server/answers/execute.h"
#include "server/cluster/part_storage.h"
#include "server/jobs/options.h"
#include "server/jobs/output_buffer.h"
#include "server/jobs/store.h"
#include "server/scheduling/scheduler.h"

namespace zermelo::server {

class Dispatcher;

// One start of one job: it has the scheduler do the work, from wherever the store says that it had
// got to, and stores what comes. Thread-safe.
class JobRun {
 public:
  // `dispatcher` is null for a server that works alone.
  JobRun(v1::Job job, JobStore& store, Scheduler& scheduler, Dispatcher* dispatcher,
         const JobOptions& options);

  // Returns when the job has finished, or is queued again, or the store has failed. Call it once,
  // when the store has the job as running.
  void Run();

  // Once Run has returned: how long to leave a job that is queued again.
  std::chrono::milliseconds retry_delay() const { return retry_delay_; }

  // Makes Run return soon. A job that has not been cancelled or deleted is queued again.
  void Interrupt();

  std::optional<v1::Progress> progress();

 private:
  SweepCheckpointing ReadCheckpoint(const v1::Query& query);
  PartStorage ReadParts();
  TaskSpec SpecFor(const v1::Query& query);
  void RunAndStore();
  bool HasFinishedLayer();
  void Save(OutputBuffer::Batch batch);
  void Commit(absl::FunctionRef<void(v1::Job&)> change, std::span<const v1::Event> events = {});

  v1::Job job_;  // As it was last stored. Only Run touches it.
  std::chrono::milliseconds retry_delay_{};
  bool is_build_ = false;
  uint64_t first_layer_ = 0;  // That this run was seen at.
  JobStore& store_;
  Scheduler& scheduler_;
  Dispatcher* const dispatcher_;
  const JobOptions& options_;
  const std::shared_ptr<OutputBuffer> output_;  // The work may outlast this object.

  std::mutex mutex_;
  std::condition_variable interrupt_;
  bool interrupted_ = false;
  bool stalled_ = false;  // The store is refusing a batch.
};

// Logs that a job has reached its present state.
void LogState(const v1::Job& job);

}  // namespace zermelo::server
