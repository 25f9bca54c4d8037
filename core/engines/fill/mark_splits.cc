// A heap has many splits but few values, so nearly every split reaches a value that is marked
// already. The marked values below 255 are kept as a bitmap in two vectors, in which a byte shuffle
// looks up 32 at once. They are marked one by one only if some are not in it.

#include "core/engines/fill/mark_splits.h"

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace zermelo {

#ifdef __x86_64__
namespace {

constexpr uint64_t kSplitLanes = 32;

// The values of 16 splits. `known` is left without the top bit of any that has none.
[[gnu::target("avx2")]] __m256i ValuesOfSplits(const uint16_t* rising, const uint16_t* falling,
                                               __m256i& known) {
  const __m256i reverse = _mm256_setr_epi8(14, 15, 12, 13, 10, 11, 8, 9, 6, 7, 4, 5, 2, 3, 0, 1, 14,
                                           15, 12, 13, 10, 11, 8, 9, 6, 7, 4, 5, 2, 3, 0, 1);
  const __m256i a = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(rising));
  const __m256i b =
      _mm256_shuffle_epi8(_mm256_loadu2_m128i(reinterpret_cast<const __m128i*>(falling - 15),
                                              reinterpret_cast<const __m128i*>(falling - 7)),
                          reverse);
  known &= a & b;
  return a ^ b;
}

[[gnu::target("avx2")]] uint64_t MarkSplits(const uint16_t* rising, const uint16_t* falling,
                                            uint64_t count, uint32_t* reached, uint32_t attempt) {
  constexpr uint32_t kTopOfEachCode = 0xaaaaaaaa;

  // A value v is bit v / 16 % 8 of byte v % 16, in half v / 128.
  alignas(16) std::array<std::array<uint8_t, 16>, 2> marked{};
  __m256i low = _mm256_setzero_si256();
  __m256i high = low;
  const __m256i bits = _mm256_set1_epi64x(static_cast<int64_t>(0x8040201008040201));
  uint64_t done = 0;
  for (; done + kSplitLanes <= count; done += kSplitLanes) {
    __m256i known = _mm256_set1_epi8(-1);
    const __m256i first = ValuesOfSplits(rising + done, falling - done, known);
    const __m256i second = ValuesOfSplits(rising + done + 16, falling - done - 16, known);
    const __m256i values = _mm256_packus_epi16(first, second);
    if ((~static_cast<uint32_t>(_mm256_movemask_epi8(known)) & kTopOfEachCode) != 0) break;
    // A shuffle gives 0 for an index that has its top bit.
    const __m256i bytes = _mm256_shuffle_epi8(low, values) |
                          _mm256_shuffle_epi8(high, values ^ _mm256_set1_epi8(INT8_MIN));
    const __m256i bit =
        _mm256_shuffle_epi8(bits, _mm256_srli_epi16(values, 4) & _mm256_set1_epi8(7));
    auto fresh = static_cast<uint32_t>(
        _mm256_movemask_epi8(_mm256_cmpeq_epi8(bytes & bit, _mm256_setzero_si256())));
    if (fresh == 0) continue;
    // In the order in which they were packed.
    alignas(32) std::array<uint16_t, kSplitLanes> whole;  // NOLINT(*-member-init): it is set next.
    auto* const halves = reinterpret_cast<__m256i*>(whole.data());
    halves[0] = _mm256_permute2x128_si256(first, second, 0x20);
    halves[1] = _mm256_permute2x128_si256(first, second, 0x31);
    asm("" : "+m"(whole));  // Loading them is quicker than extracting them.
#pragma GCC unroll 32
    for (const uint16_t value : whole) reached[value] = attempt;
    fresh &= ~_mm256_movemask_epi8(_mm256_cmpeq_epi8(values, _mm256_set1_epi8(-1)));
    if (fresh == 0) continue;
    for (; fresh != 0; fresh &= fresh - 1) {
      const uint32_t value = whole[std::countr_zero(fresh)];
      marked[value / 128][value % 16] |= 1U << (value / 16 % 8);
    }
    low = _mm256_broadcastsi128_si256(*reinterpret_cast<const __m128i*>(marked[0].data()));
    high = _mm256_broadcastsi128_si256(*reinterpret_cast<const __m128i*>(marked[1].data()));
  }
  return done;
}

}  // namespace
#endif

decltype(FillJob::mark_splits) SplitMarker() {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2")) return MarkSplits;
#endif
  return nullptr;
}

}  // namespace zermelo
