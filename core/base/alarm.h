#pragma once

#include <chrono>
#include <functional>

namespace zermelo {

// Calls a function at a given time, on one thread shared by the whole process. It lets hot loops
// test a flag instead of reading the clock.
class Alarm {
 public:
  using Clock = std::chrono::steady_clock;

  // `ring` must be brief and must not make or destroy an Alarm.
  Alarm(Clock::time_point when, std::function<void()> ring);
  // Once this returns, `ring` is not running and never will.
  ~Alarm();
  Alarm(const Alarm&) = delete;
  Alarm& operator=(const Alarm&) = delete;

 private:
  Clock::time_point when_;
};

}  // namespace zermelo
