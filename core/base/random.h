#pragma once

#include <cstdint>
#include <random>

namespace zermelo {

// Seeded choices that are the same on every platform. The standard fixes the engine's output but
// not that of its distributions, so none is used.
class Random {
 public:
  explicit Random(uint64_t seed) : engine_(seed) {}

  // Uniform in 0..count-1, for a positive `count`.
  uint64_t Below(uint64_t count) {
    const uint64_t uneven = -count % count;
    uint64_t drawn = engine_();
    while (drawn < uneven) drawn = engine_();
    return drawn % count;
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace zermelo
