#include "core/rules/runtime/numbers/mersenne_twister.h"

#include <algorithm>

namespace zermelo::rules {

// The state is filled from a fixed seed, and then stirred twice: with the key, and without.
void MersenneTwister::Seed(std::span<const uint32_t> key) {
  const auto mixed_before = [&](size_t i, uint32_t factor) {
    return (Get(i - 1) ^ Get(i - 1) >> 30) * factor;
  };
  Set(0, 19650218);
  for (uint32_t i = 1; i < kDegree; ++i) Set(i, mixed_before(i, 1812433253) + i);

  uint32_t at = 1;
  const auto stir = [&](uint32_t factor, uint32_t addend) {
    Set(at, (Get(at) ^ mixed_before(at, factor)) + addend);
    if (++at < kDegree) return;
    Set(0, Get(kDegree - 1));
    at = 1;
  };
  for (size_t step = 0; step < std::max(kDegree, key.size()); ++step) {
    const auto place = static_cast<uint32_t>(step % key.size());
    stir(1664525, key[place] + place);
  }
  for (size_t step = 1; step < kDegree; ++step) stir(1566083941, -at);
  Set(0, 1U << 31);
  Set(kDegree, kDegree);
}

uint32_t MersenneTwister::Next() {
  if (Get(kDegree) == kDegree) Twist();
  const uint32_t used = Get(kDegree);
  Set(kDegree, used + 1);
  uint32_t bits = Get(used);
  bits ^= bits >> 11;
  bits ^= bits << 7 & 0x9d2c5680;
  bits ^= bits << 15 & 0xefc60000;
  return bits ^ bits >> 18;
}

void MersenneTwister::Twist() {
  constexpr size_t kMiddle = 397;
  constexpr uint32_t kTopBit = 1U << 31;
  for (size_t i = 0; i < kDegree; ++i) {
    const uint32_t joined = (Get(i) & kTopBit) | (Get((i + 1) % kDegree) & ~kTopBit);
    Set(i, Get((i + kMiddle) % kDegree) ^ joined >> 1 ^ joined % 2 * 0x9908b0df);
  }
  Set(kDegree, 0);
}

}  // namespace zermelo::rules
