#pragma once

#include <array>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <functional>
#include <mutex>
#include <string>

namespace zermelo::server {

// Wakes those who wait for a job to change. Jobs are hashed into a few buckets, so a waiter may
// also be woken by a change to another job. Thread-safe.
class ChangeNotifier {
 public:
  void Notify(const std::string& id) {
    Bucket& bucket = BucketOf(id);
    const std::scoped_lock lock(mutex_);
    ++bucket.changes;
    bucket.changed.notify_all();
  }

  // Waits, for no longer than `patience`, until the count of changes is not `seen`, and gives it.
  uint64_t Await(const std::string& id, uint64_t seen, std::chrono::milliseconds patience) {
    Bucket& bucket = BucketOf(id);
    std::unique_lock lock(mutex_);
    bucket.changed.wait_for(lock, patience, [&] { return bucket.changes != seen; });
    return bucket.changes;
  }

 private:
  struct Bucket {
    std::condition_variable changed;
    uint64_t changes = 0;
  };

  Bucket& BucketOf(const std::string& id) {
    return buckets_[std::hash<std::string>()(id) % buckets_.size()];
  }

  std::mutex mutex_;
  std::array<Bucket, 64> buckets_;
};

}  // namespace zermelo::server
