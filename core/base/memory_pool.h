#pragma once

#include <atomic>
#include <cstddef>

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

  // Takes all of `bytes`, or nothing.
  [[nodiscard]] bool TryTake(size_t bytes);
  void Give(size_t bytes);

  size_t used() const { return used_.load(std::memory_order_relaxed); }
  size_t limit() const { return limit_; }
  // What is left under this pool's own limit; its parent may have less.
  size_t room() const;

 private:
  size_t limit_;
  MemoryPool* parent_;
  std::atomic<size_t> used_ = 0;
};

}  // namespace zermelo
