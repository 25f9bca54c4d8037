#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <functional>
#include <mutex>
#include <optional>
#include <stop_token>

#include "core/base/budget.h"
#include "proto/wire/failure.h"
#include "zermelo/v1/event.pb.h"
#include "zermelo/v1/query.pb.h"

namespace zermelo::server {

// Work, and whom to tell about it. The listeners are called from any thread, one at a time; they
// must be brief and must not call the Task.
struct Assignment {
  v1::Budget budget;
  // Runs on a worker, and may throw. If it blocks, it must wake when the token is stopped. It may
  // still be running after `on_end`, so it must own whatever it uses.
  std::function<void(Budget&, std::stop_token)> work;
  // Optional. Never called after `on_end`.
  std::function<void(v1::Progress)> on_progress;
  // Called exactly once, with nothing if `work` has returned.
  std::function<void(const std::optional<wire::Failure>&)> on_end;
};

// An assignment from its admission to its end. It can end before its work has stopped, so that no
// caller waits for a step that cannot be interrupted. Thread-safe.
class Task {
 public:
  using Clock = std::chrono::steady_clock;

  // `allowance` stands in for the assignment's budget.
  Task(Assignment assignment, Allowance allowance);

  // Does the work on this thread, unless the task has ended. Call it once.
  void Run();

  // Reports progress if it is due, and ends the task if its time is up.
  void Tick(Clock::time_point now);

  // Ends the task now, if it has not ended, and asks the work to stop.
  void Abort(const wire::Failure& why);

  bool ended() const { return ended_; }

 private:
  void End(const std::optional<wire::Failure>& failure);
  void ReportProgress(Clock::time_point now);

  const Clock::time_point admitted_ = Clock::now();
  Allowance allowance_;
  Progress progress_;
  std::stop_source stop_;

  std::mutex mutex_;  // Held while a listener runs.
  Assignment assignment_;
  std::atomic<bool> ended_ = false;
  Clock::time_point reported_ = admitted_;
  Clock::time_point next_report_;
  uint64_t reported_positions_ = 0;
  double rate_ = 0;
};

}  // namespace zermelo::server
