// Waits that end. Each throws when its time is up, and so fails the test.

#pragma once

#include <chrono>
#include <functional>
#include <future>
#include <stdexcept>
#include <thread>

namespace zermelo::e2e {

// Ample for a sanitized build on a busy machine, and less than CTest allows a test.
inline constexpr std::chrono::minutes kLongestWait{4};

// It starts when it is made.
class Deadline {
 public:
  // Throws if nothing is left.
  std::chrono::milliseconds TimeLeft() const {
    const auto left =
        std::chrono::ceil<std::chrono::milliseconds>(end_ - std::chrono::steady_clock::now());
    if (left.count() <= 0) throw std::runtime_error("waited in vain");
    return left;
  }

  void Check() const { TimeLeft(); }

 private:
  std::chrono::steady_clock::time_point end_ = std::chrono::steady_clock::now() + kLongestWait;
};

inline void Await(const std::function<bool()>& condition) {
  for (const Deadline deadline; !condition(); deadline.Check()) {
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
}

template <typename Value>
Value AwaitValue(std::future<Value> future) {
  const Deadline deadline;
  while (future.wait_for(deadline.TimeLeft()) != std::future_status::ready) continue;
  return future.get();
}

}  // namespace zermelo::e2e
