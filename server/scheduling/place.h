#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <stop_token>

#include "zermelo/v1/event.pb.h"

namespace zermelo::server {

// One piece of work's place among those that run at once. Only the work's own thread uses it.
class Place {
 public:
  virtual ~Place() = default;

  // Lets other work have it. False if it has been given up already.
  virtual bool GiveUp(v1::Wait why) = 0;
  // Waits for a place, ahead of work that has not started. Returns early if the work is stopped.
  virtual void TakeBack() = 0;

  // As `changed.wait`, but that the place is given up for any wait that is not brief.
  template <typename Ready>
  bool Await(v1::Wait why, std::condition_variable_any& changed, std::unique_lock<std::mutex>& lock,
             const std::stop_token& stop, Ready ready) {
    constexpr std::chrono::milliseconds kBrief{100};
    if (ready() || changed.wait_for(lock, stop, kBrief, ready)) return true;
    lock.unlock();
    const bool was_held = GiveUp(why);
    lock.lock();
    const bool is_ready = changed.wait(lock, stop, ready);
    lock.unlock();
    if (was_held) TakeBack();
    lock.lock();
    return is_ready;
  }
};

}  // namespace zermelo::server
