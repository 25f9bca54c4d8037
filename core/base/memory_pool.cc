#include "core/base/memory_pool.h"

#include <algorithm>

namespace zermelo {

bool MemoryPool::TryTakeOwn(size_t bytes) {
  size_t before = used();
  do {
    if (before > limit() || bytes > limit() - before) return false;
  } while (!used_.compare_exchange_weak(before, before + bytes, std::memory_order_relaxed));
  return true;
}

bool MemoryPool::TryTake(size_t bytes) {
  if (bytes > limit()) return false;
  while (true) {
    if (TryTakeOwn(bytes)) {
      if (parent_ == nullptr || parent_->TryTake(bytes)) return true;
      used_.fetch_sub(bytes, std::memory_order_relaxed);
    }
    if (!reclaim_ || !reclaim_()) return false;
  }
}

void MemoryPool::Give(size_t bytes) {
  used_.fetch_sub(bytes, std::memory_order_relaxed);
  if (parent_ != nullptr) parent_->Give(bytes);
}

size_t MemoryPool::room() const { return limit() - std::min(limit(), used()); }

}  // namespace zermelo
