#pragma once

#include <condition_variable>
#include <deque>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

#include "core/base/memory_pool.h"
#include "core/query/shelf.h"
#include "server/scheduling/limits.h"
#include "server/scheduling/task.h"

namespace zermelo::server {

// Runs tasks in order of arrival on a bounded pool of workers, within the server's limits, and
// keeps their clocks. It knows nothing of gRPC. Thread-safe.
class Scheduler {
 public:
  explicit Scheduler(const Limits& limits);
  // Stops, and waits for the workers.
  ~Scheduler();
  Scheduler(const Scheduler&) = delete;
  Scheduler& operator=(const Scheduler&) = delete;

  // Never blocks. If the task is refused, it has ended when this returns.
  std::shared_ptr<Task> Submit(Assignment assignment);

  // Ends every task, and refuses any more.
  void Stop();

  // The solvers that tasks leave warm, which give way when running work needs their memory.
  Shelf& shelf() { return shelf_; }

 private:
  Allowance AllowanceFor(const v1::Budget& budget);
  std::optional<wire::Failure> Admit(const std::shared_ptr<Task>& task);
  std::vector<std::shared_ptr<Task>> AllTasks() const;
  void Work();
  void KeepTime();

  const Limits limits_;
  MemoryPool memory_;
  Shelf shelf_{memory_};

  std::mutex mutex_;
  std::condition_variable work_arrived_;
  std::condition_variable clock_needed_;
  std::deque<std::shared_ptr<Task>> queued_;
  std::vector<std::shared_ptr<Task>> running_;
  bool clock_idle_ = false;
  bool stopping_ = false;

  std::vector<std::jthread> workers_;  // Started as they are needed.
  std::jthread clock_;
};

}  // namespace zermelo::server
