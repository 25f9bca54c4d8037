#pragma once

#include <atomic>
#include <cstddef>
#include <string>

#include "absl/functional/function_ref.h"
#include "server/jobs/options.h"
#include "server/jobs/runner.h"
#include "server/jobs/store.h"
#include "server/scheduling/scheduler.h"

namespace zermelo::server {

// What callers can do with jobs, as job.proto describes it. It knows nothing of gRPC. Each call may
// wait for the disk, and throws Refusal. Thread-safe.
class JobManager {
 public:
  // Throws as JobStore does. `dispatcher` is null for a server that works alone; it and `scheduler`
  // must outlive this. Nothing runs until the runner is started.
  JobManager(const JobOptions& options, Scheduler& scheduler, Dispatcher* dispatcher);

  v1::SubmitJobResponse Submit(const v1::SubmitJobRequest& request);
  v1::Job Get(const std::string& id);
  v1::ListJobsResponse List(const v1::ListJobsRequest& request);
  v1::Job Cancel(const std::string& id);
  void Delete(const std::string& id);

  // Returns once it has sent the result. `send` may block, and throws to end the watch. It is
  // called several times a second while the job is unfinished.
  void Watch(const v1::WatchJobRequest& request,
             absl::FunctionRef<void(const v1::WatchJobResponse&)> send);

  JobStore& store() { return store_; }
  JobRunner& runner() { return runner_; }

 private:
  void Check(const v1::Query& query);
  // Adds what is not stored.
  void Complete(v1::Job& job);

  const JobOptions options_;
  Scheduler& scheduler_;
  JobStore store_;
  JobRunner runner_;
  std::atomic<size_t> watchers_ = 0;
};

}  // namespace zermelo::server
