// Lets a kernel see in constant time that every move of a progression loses.
//
// The indexes that are equal modulo a step lie on a line. For each line it keeps one stretch of
// points that are known to be wins. The next point to ask about that line usually wants only one
// more. A known value never changes, so a stretch stays true.

#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace zermelo {

// One thread's stretches, for one array.
struct WinStretches {
  // Of the indexes divided by the step.
  struct Stretch {
    uint32_t first;
    uint32_t end;
  };
  // A stretch for each remainder of one step.
  struct Table {
    uint64_t step;
    uint64_t start;  // In the pool.
  };
  static constexpr size_t kTables = 64;

  // Null if there is no room. REQUIRES: 0 < step, and no index of the array is `indexes` or more.
  Stretch* TableFor(uint64_t step, uint64_t indexes) {
    const size_t slot = step * 0x9e3779b97f4a7c15 >> 58;
    if (tables[slot].step == step) [[likely]] {
      return pool + tables[slot].start;
    }
    return FindOrAdd(step, slot, indexes);
  }

  [[gnu::noinline]] Stretch* FindOrAdd(uint64_t step, size_t slot, uint64_t indexes) {
    constexpr size_t kMostProbes = 4;
    for (size_t probe = 0; probe < kMostProbes; ++probe) {
      Table& table = tables[(slot + probe) % kTables];
      if (table.step == step) return pool + table.start;
      if (table.step != 0) continue;
      if (step > most - used || indexes / step >= UINT32_MAX) break;
      if (step > size - used) {
        wanted = used + step;
        break;
      }
      table = {step, used};
      used += step;
      return pool + table.start;
    }
    return nullptr;
  }

  // It starts as zeros. Between jobs it may be moved, and grown to what is `wanted`.
  Stretch* pool = nullptr;
  uint64_t size = 0;
  uint64_t most = 0;
  uint64_t used = 0;
  uint64_t wanted = 0;
  std::array<Table, kTables> tables{};
};

}  // namespace zermelo
