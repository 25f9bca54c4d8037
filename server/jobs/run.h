#pragma once

#include <chrono>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <optional>
#include <span>

#include "server/answers/execute.h"
#include "server/cluster/journal.h"
#include "server/jobs/options.h"
#include "server/jobs/recording.h"
#include "server/jobs/store.h"
#include "server/scheduling/scheduler.h"

namespace zermelo::server {

// One start of one job: it has the scheduler do the work, from wherever the store says that it had
// got to, and stores what comes. Thread-safe.
class JobRun {
 public:
  JobRun(v1::Job job, JobStore& store, Scheduler& scheduler, const JobOptions& options);

  // Returns when the job has finished, or is queued again, or the store has failed. Call it once,
  // when the store has the job as running.
  void Run();

  // Once Run has returned: how long to leave a job that is queued again.
  std::chrono::milliseconds rest() const { return rest_; }

  // Makes Run return soon. A job that has not been cancelled or deleted is queued again.
  void Interrupt();

  std::optional<v1::Progress> progress();

 private:
  SweepJournal ReadJournal(const v1::Query& query);
  PartJournal ReadParts();
  Assignment AssignmentFor(const v1::Query& query);
  void Record();
  void Save(Recording::Batch batch);
  void Commit(absl::FunctionRef<void(v1::Job&)> change, std::span<const v1::Event> events = {});

  v1::Job job_;  // As it was last stored. Only Run touches it.
  std::chrono::milliseconds rest_{};
  JobStore& store_;
  Scheduler& scheduler_;
  const JobOptions& options_;
  const std::shared_ptr<Recording> recording_;  // The work may outlast this object.

  std::mutex mutex_;
  std::condition_variable interrupt_;
  bool interrupted_ = false;
  bool stalled_ = false;  // The store is refusing a batch.
};

// Logs that a job has reached its present state.
void LogState(const v1::Job& job);

}  // namespace zermelo::server
