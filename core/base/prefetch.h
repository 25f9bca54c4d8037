#pragma once

namespace zermelo {

// Starts loading the cache line of `address`, which need not be valid.
inline void StartLoading(const void* address) {
  __builtin_prefetch(address);
  // GCC takes a function that only prefetches to have no effect, and drops the calls to it.
  asm volatile("");
}

}  // namespace zermelo
