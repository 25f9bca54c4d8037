#pragma once

#include <atomic>
#include <chrono>
#include <memory>
#include <mutex>
#include <stop_token>
#include <vector>

#include "server/scheduling/task_handle.h"
#include "server/scheduling/task_spec.h"

namespace zermelo::server {

// Work, and the handles that wait for it. It stops when the last of them has gone. Thread-safe.
class Task : public std::enable_shared_from_this<Task> {
 public:
  // `allowance` has no time limit, since each handle has its own.
  Task(std::function<std::any(const Attempt&)> work, Allowance allowance);

  // False if it is too late, or the task has all the handles that it can take.
  bool Join(const std::shared_ptr<TaskHandle>& handle);

  // These do the work on this thread, unless the task has ended. Try gives up after `time`, and
  // then the task is still to be run.
  void Run(RunSlot& slot);
  void Try(RunSlot& slot, std::chrono::nanoseconds time);

  // At first it waits for a slot.
  v1::Wait wait() const { return wait_; }
  void SetWait(v1::Wait wait) { wait_ = wait; }

  void Tick(TaskHandle::Clock::time_point now);

  // Ends every handle now, and asks the work to stop.
  void Abort(const wire::Failure& why);

  bool ended() const { return ended_; }
  std::stop_token stopped() const { return stop_.get_token(); }

 private:
  TaskResult Work(const Allowance& allowance, RunSlot& slot, bool trial);
  void End(TaskResult result);
  void DropEndedHandles();

  std::function<std::any(const Attempt&)> work_;
  Allowance allowance_;
  Progress progress_;
  std::atomic<v1::Wait> wait_ = v1::WAIT_PLACE;
  std::stop_source stop_;

  std::mutex mutex_;
  std::vector<std::shared_ptr<TaskHandle>> handles_;
  std::atomic<bool> ended_ = false;
};

}  // namespace zermelo::server
