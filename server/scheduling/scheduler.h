#pragma once

#include <sys/types.h>

#include <condition_variable>
#include <cstdint>
#include <list>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "core/base/memory_pool.h"
#include "core/query/solver_cache.h"
#include "server/scheduling/limits.h"
#include "server/scheduling/resources.h"
#include "server/scheduling/task.h"

namespace zermelo::server {

// Runs tasks in order of arrival, within the server's limits, and enforces their time limits. It
// knows nothing of gRPC, jobs or the cluster. Thread-safe.
class Scheduler {
 public:
  struct Load {
    size_t running = 0;
    size_t queued = 0;
    size_t paused = 0;
    size_t memory_bytes = 0;
    uint64_t shared = 0;  // Tasks so far that joined another's work.
  };

  // `data_dir` is as for SharedResources.
  explicit Scheduler(const Limits& limits, const std::string& data_dir = "");
  // Stops, and waits for the workers.
  ~Scheduler();
  Scheduler(const Scheduler&) = delete;
  Scheduler& operator=(const Scheduler&) = delete;

  // Never blocks. If the task is refused, the handle has ended when this returns.
  std::shared_ptr<TaskHandle> Submit(TaskSpec spec);

  // Refuses any more tasks.
  void Close();
  // Also ends every task.
  void Stop();

  Load load();
  const Limits& limits() const { return limits_; }

  // The solvers that earlier tasks have left, which are dropped when running work needs their
  // memory.
  SolverCache& cache() { return cache_; }

 private:
  class EntrySlot;

  // In the last two, work that has begun has given its slot up, or wants one again.
  enum class Stage { kUntried, kOnTrial, kWaiting, kRunning, kPaused, kReturning };

  struct Entry {
    std::shared_ptr<Task> task;
    std::string key;
    bool background = false;
    bool admitted = false;
    Stage stage = Stage::kUntried;
    // Once it is running:
    pid_t thread = 0;
    TaskHandle::Clock::time_point start;
    TaskHandle::Clock::time_point paused;
    bool demoted = false;
  };

  using Entries = std::list<Entry>;

  // All of these but the last two need the lock.
  std::optional<wire::Failure> Admit(TaskSpec& spec, const std::shared_ptr<TaskHandle>& handle);
  void DropAbandoned();
  bool HasFreeSlot() const { return running_ + returning_ < limits_.running; }
  void FreeSlot();
  std::shared_ptr<Task> PausedInExcess(const Entry& latest) const;
  Entries::iterator Next();
  std::condition_variable* WhomToWake();
  void WakeWorker();
  void StartWorker();
  void Demote(Entry& entry) const;
  std::vector<std::shared_ptr<Task>> AllTasks() const;
  bool DoNext(std::unique_lock<std::mutex>& lock);
  void Work();
  void Supervise();

  const Limits limits_;
  MemoryPool memory_;
  SharedResources resources_;
  SolverCache cache_{memory_};

  std::mutex mutex_;
  std::condition_variable work_arrived_;
  std::condition_variable supervisor_needed_;
  std::condition_variable workers_gone_;
  std::condition_variable_any slot_freed_;
  Entries entries_;  // In order of arrival.
  size_t running_ = 0;
  size_t returning_ = 0;
  size_t on_trial_ = 0;
  size_t workers_ = 0;
  size_t idle_workers_ = 0;
  uint64_t shared_ = 0;
  bool supervisor_idle_ = false;
  bool closed_ = false;
  bool stopping_ = false;

  std::jthread supervisor_;
};

}  // namespace zermelo::server
