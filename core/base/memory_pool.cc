#include "core/base/memory_pool.h"

#include <algorithm>

namespace zermelo {
namespace {

// Whether `user`, one of several, would take the last of `shared`. That is kept for small users, so
// that large questions cannot starve small ones.
bool TakesTheReserve(const MemoryPool& user, size_t bytes, const MemoryPool& shared) {
  constexpr size_t kSmall = size_t{512} << 10;
  const size_t reserve = std::min(shared.limit() / 16, size_t{64} << 20);
  return user.used() > kSmall && shared.room() < bytes + reserve &&
         shared.used() + bytes > user.used() + reserve;
}

}  // namespace

bool MemoryPool::TryTakeOwn(size_t bytes) {
  size_t before = used();
  do {
    if (before > limit() || bytes > limit() - before) return false;
  } while (!used_.compare_exchange_weak(before, before + bytes, std::memory_order_relaxed));
  return true;
}

const MemoryPool* MemoryPool::TakeOrBlame(size_t bytes) {
  if (bytes > limit()) return this;
  while (true) {
    const MemoryPool* full = this;
    if (TryTakeOwn(bytes)) {
      if (parent_ == nullptr) return nullptr;
      bool fits = true;
      while (parent_->is_servers() && fits && TakesTheReserve(*this, bytes, *parent_)) {
        fits = parent_->reclaim_();
      }
      full = fits ? parent_->TakeOrBlame(bytes) : parent_;
      if (full == nullptr) return nullptr;
      used_.fetch_sub(bytes, std::memory_order_relaxed);
    }
    if (!reclaim_ || !reclaim_()) return full;
  }
}

void MemoryPool::Give(size_t bytes) {
  used_.fetch_sub(bytes, std::memory_order_relaxed);
  if (parent_ != nullptr) parent_->Give(bytes);
}

size_t MemoryPool::room() const { return limit() - std::min(limit(), used()); }

}  // namespace zermelo
