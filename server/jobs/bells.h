#pragma once

#include <array>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <functional>
#include <mutex>
#include <string>

namespace zermelo::server {

// Wakes those who wait for a job to change. Jobs share bells, so a ring may be for another.
// Thread-safe.
class Bells {
 public:
  void Ring(const std::string& id) {
    Bell& bell = BellOf(id);
    const std::scoped_lock lock(mutex_);
    ++bell.rings;
    bell.rung.notify_all();
  }

  // Waits, for no longer than `patience`, until the count of rings is not `heard`, and gives it.
  uint64_t Await(const std::string& id, uint64_t heard, std::chrono::milliseconds patience) {
    Bell& bell = BellOf(id);
    std::unique_lock lock(mutex_);
    bell.rung.wait_for(lock, patience, [&] { return bell.rings != heard; });
    return bell.rings;
  }

 private:
  struct Bell {
    std::condition_variable rung;
    uint64_t rings = 0;
  };

  Bell& BellOf(const std::string& id) {
    return bells_[std::hash<std::string>()(id) % bells_.size()];
  }

  std::mutex mutex_;
  std::array<Bell, 64> bells_;
};

}  // namespace zermelo::server
