#pragma once

#include <array>
#include <atomic>
#include <cstdint>

namespace zermelo {

// The hashes of positions that some thread is well into searching. It is only advice: a mark may be
// lost, or stand for another position. Thread-safe.
class BusyMarks {
 public:
  bool Has(uint64_t hash) { return Slot(hash).load(std::memory_order_relaxed) == hash; }
  void Set(uint64_t hash) { Slot(hash).store(hash, std::memory_order_relaxed); }
  void Clear(uint64_t hash) {
    if (Has(hash)) Slot(hash).store(0, std::memory_order_relaxed);
  }

 private:
  std::atomic<uint64_t>& Slot(uint64_t hash) { return slots_[hash >> 53]; }

  std::array<std::atomic<uint64_t>, 2048> slots_{};
};

}  // namespace zermelo
