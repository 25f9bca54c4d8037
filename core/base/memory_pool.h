#pragma once

#include <atomic>
#include <cstddef>
#include <functional>
#include <utility>

namespace zermelo {

// Counts bytes against a limit, and against those of its parent. Thread-safe.
class MemoryPool {
 public:
  // `parent`, if any, must outlive this pool.
  explicit MemoryPool(size_t limit, MemoryPool* parent = nullptr)
      : limit_(limit), parent_(parent) {}
  ~MemoryPool() { Give(used()); }
  MemoryPool(const MemoryPool&) = delete;
  MemoryPool& operator=(const MemoryPool&) = delete;

  // Takes all of `bytes` and gives null, or takes nothing and gives the pool that lacks the room,
  // which is this or one above it.
  [[nodiscard]] const MemoryPool* TakeOrBlame(size_t bytes);
  void Give(size_t bytes);

  // Neither of these may be called while the pool is in use. When the pool is full, `reclaim` is
  // asked to free something that is only a cache, for as long as it says that it did.
  void SetLimit(size_t limit) { limit_ = limit; }
  void SetReclaimer(std::function<bool()> reclaim) { reclaim_ = std::move(reclaim); }

  size_t used() const { return used_.load(std::memory_order_relaxed); }
  size_t limit() const { return limit_; }
  // What is left under this pool's own limit; its parent may have less.
  size_t room() const;
  // Whether it is the one that all of a server's questions draw on.
  bool is_servers() const { return parent_ == nullptr && reclaim_; }

 private:
  bool TryTakeOwn(size_t bytes);

  size_t limit_;
  MemoryPool* parent_;
  std::function<bool()> reclaim_;
  std::atomic<size_t> used_ = 0;
};

}  // namespace zermelo
