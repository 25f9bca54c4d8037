#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <functional>
#include <mutex>
#include <optional>

#include "server/scheduling/task_spec.h"

namespace zermelo::server {

// Says in a report what the work waits for, both in the field and in words.
void ShowWait(v1::Wait wait, v1::Progress& report);

// One caller's wait for an answer, with its own time limit and progress reports. It can end before
// the work has stopped, so that no caller waits for a step that cannot be interrupted. Thread-safe.
class TaskHandle {
 public:
  using Clock = std::chrono::steady_clock;

  // Takes the spec's listeners.
  explicit TaskHandle(TaskSpec& spec);

  // `on_abort` is called once an Abort has ended the handle. Set it before the handle is shared.
  void SetOnAbort(std::function<void()> on_abort) { on_abort_ = std::move(on_abort); }

  // Ends the wait now, if it has not ended. The work stops unless another handle waits for it.
  void Abort(const wire::Failure& why);

  // Work that others began has looked at `positions` already, which is no part of the recent rate.
  // Call it before the handle is shared.
  void CountFrom(uint64_t positions) { reported_positions_ = positions; }

  // Tells the caller, unless the handle has ended.
  void End(TaskResult result);

  // When the time is up, for work that starts now.
  std::optional<Clock::time_point> deadline() const;
  // The answer to give then.
  void Offer(std::any answer);

  // Reports `progress` if that is due, and aborts if the time is up.
  void Tick(Clock::time_point now, const Progress& progress, v1::Wait wait);

  bool ended() const { return ended_; }

 private:
  void EndOnTime(const Progress& progress);
  void Report(Clock::time_point now, const Progress& progress, v1::Wait wait);

  const Clock::time_point admitted_ = Clock::now();
  std::optional<std::chrono::nanoseconds> time_limit_;
  const bool is_job_;
  // A job's time in the queue does not count. Only Tick changes these.
  bool queue_time_is_free_;
  Clock::time_point timed_from_ = admitted_;
  std::function<void()> on_abort_;
  std::atomic<bool> ended_ = false;

  std::mutex mutex_;  // Held while a listener runs.
  std::function<void(v1::Progress)> on_progress_;
  std::function<void(TaskResult)> on_end_;
  std::any offered_;
  Clock::time_point reported_ = admitted_;
  Clock::time_point next_report_;
  uint64_t reported_positions_ = 0;
  double rate_ = 0;
};

}  // namespace zermelo::server
