#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <stop_token>

#include "zermelo/v1/event.pb.h"

namespace zermelo::server {

// A task's permission to run, of which the scheduler has `Limits::running`. Only the task's own
// thread uses it.
class RunSlot {
 public:
  virtual ~RunSlot() = default;

  // Lets other work have it. False if it has been released already.
  virtual bool Release(v1::Wait why) = 0;
  // Waits for a slot, ahead of work that has not started. Returns early if the work is stopped.
  virtual void Reacquire() = 0;

  // As `changed.wait`, but releases the slot for the rest of any wait that is not brief.
  template <typename Ready>
  bool Await(v1::Wait why, std::condition_variable_any& changed, std::unique_lock<std::mutex>& lock,
             const std::stop_token& stop, Ready ready) {
    constexpr std::chrono::milliseconds kBrief{100};
    if (ready() || changed.wait_for(lock, stop, kBrief, ready)) return true;
    lock.unlock();
    const bool was_held = Release(why);
    lock.lock();
    const bool is_ready = changed.wait(lock, stop, ready);
    lock.unlock();
    if (was_held) Reacquire();
    lock.lock();
    return is_ready;
  }
};

}  // namespace zermelo::server
