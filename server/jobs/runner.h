#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <list>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "server/jobs/options.h"
#include "server/jobs/run.h"
#include "server/jobs/store.h"
#include "server/scheduling/scheduler.h"

namespace zermelo::server {

// Decides which of the store's jobs run, and when finished ones expire. Thread-safe.
class JobRunner {
 public:
  // `dispatcher` is null for a server that works alone.
  JobRunner(JobStore& store, Scheduler& scheduler, Dispatcher* dispatcher, JobOptions options);
  ~JobRunner() { Stop(); }
  JobRunner(const JobRunner&) = delete;
  JobRunner& operator=(const JobRunner&) = delete;

  // Takes up what an earlier server left, and goes on until it is closed.
  void Start();
  // Starts no more jobs.
  void Close();
  // Also stores what the running jobs have found, and queues them again. Not thread-safe with
  // itself.
  void Stop();

  // Tells it that the store has a new job.
  void Wake();
  // Tells it that the store has this job as cancelled, or no more.
  void Drop(const std::string& id);

  std::optional<v1::Progress> ProgressOf(const std::string& id);
  // The jobs that the store has as running, but which still wait for the scheduler.
  std::vector<std::string> Waiting();
  bool busy();
  bool stopped() const { return stopped_; }

 private:
  struct Active {
    std::string id;
    bool alone = false;
    bool is_spread_sweep = false;
    std::unique_ptr<JobRun> run;
    bool done = false;
    std::jthread thread;
  };

  void Supervise();
  bool Recover();
  std::optional<v1::Job> ChooseNext();
  bool StartNext();
  void MarkDone(Active& active);
  void Reap();

  JobStore& store_;
  Scheduler& scheduler_;
  Dispatcher* const dispatcher_;
  const JobOptions options_;

  // Queued jobs that later ones may pass, and until when. Only `thread_` uses these two.
  std::map<std::string, std::chrono::steady_clock::time_point> retry_after_;
  std::map<std::string, bool> is_spread_sweep_;  // Saves reading queued jobs' queries again.

  std::mutex mutex_;
  std::condition_variable wake_;
  std::list<Active> active_;  // Only `thread_` adds and removes.
  bool woken_ = false;
  bool closed_ = false;
  std::atomic<bool> stopped_ = false;
  std::jthread thread_;
};

}  // namespace zermelo::server
