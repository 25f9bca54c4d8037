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
#include "server/scheduling/task.h"

namespace zermelo::server {

class Dispatcher;

// Runs tasks in order of arrival on a bounded pool of workers, within the server's limits, and
// keeps their clocks. It knows nothing of gRPC. Thread-safe.
//
// Nobody can tell beforehand that a question is small, so two things keep small ones fast. Work
// that proves long sinks to a low priority. And a task that has to wait is given a brief trial at
// once. Work that waits for something else gives its place up, and keeps only its thread.
class Scheduler {
 public:
  struct Load {
    size_t running = 0;
    size_t queued = 0;
    size_t paused = 0;
    size_t memory_bytes = 0;
    uint64_t shared = 0;  // Assignments so far that joined another's work.
  };

  // Any `dispatcher` must outlive it.
  explicit Scheduler(const Limits& limits, Dispatcher* dispatcher = nullptr);
  // Stops, and waits for the workers.
  ~Scheduler();
  Scheduler(const Scheduler&) = delete;
  Scheduler& operator=(const Scheduler&) = delete;

  // Never blocks. If the assignment is refused, the ticket has ended when this returns.
  std::shared_ptr<Ticket> Submit(Assignment assignment);

  // Refuses any more assignments.
  void Close();
  // Also ends every task.
  void Stop();

  Load load();
  const Limits& limits() const { return limits_; }

  // The solvers that tasks leave warm, which give way when running work needs their memory.
  SolverCache& cache() { return cache_; }
  // Through which tasks reach other machines. It is null for a server that works alone.
  Dispatcher* dispatcher() const { return dispatcher_; }

 private:
  class EntryPlace;

  // In the last two, work that has begun has given its place up, or wants one again.
  enum class Stage { kUntried, kOnTrial, kWaiting, kRunning, kPaused, kReturning };

  struct Entry {
    std::shared_ptr<Task> task;
    std::string key;
    bool background = false;
    bool admitted = false;
    Stage stage = Stage::kUntried;
    // Once it is running:
    pid_t thread = 0;
    Ticket::Clock::time_point start;
    Ticket::Clock::time_point paused;
    bool demoted = false;
  };

  using Entries = std::list<Entry>;

  // All of these but the last two need the lock.
  std::optional<wire::Failure> Admit(Assignment& assignment, const std::shared_ptr<Ticket>& ticket);
  void DropAbandoned();
  bool HasFreePlace() const { return running_ + returning_ < limits_.running; }
  void FreePlace();
  std::shared_ptr<Task> PausedInExcess(const Entry& latest) const;
  Entries::iterator Next();
  std::condition_variable* WhomToWake();
  void CallWorker();
  void Hire();
  void Demote(Entry& entry) const;
  std::vector<std::shared_ptr<Task>> AllTasks() const;
  bool DoNext(std::unique_lock<std::mutex>& lock);
  void Work();
  void Supervise();

  const Limits limits_;
  Dispatcher* const dispatcher_;
  MemoryPool memory_;
  SolverCache cache_{memory_};

  std::mutex mutex_;
  std::condition_variable work_arrived_;
  std::condition_variable supervisor_needed_;
  std::condition_variable workers_gone_;
  std::condition_variable_any place_freed_;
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
