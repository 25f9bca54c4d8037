#include "core/engines/heaps/block_marks.h"

#include <cstdlib>

#ifdef __x86_64__
#include <immintrin.h>
#include <utility>
#endif

namespace zermelo {

#ifdef __x86_64__

bool CanMarkBlocks() { return __builtin_cpu_supports("avx2"); }

// A shift by 64 or more gives 0, so each word takes only its own indexes.
[[gnu::target("avx2")]] void MarkBlock(const uint16_t* indexes, std::span<const MarkTerm> terms,
                                       size_t words, BlockMarks& marks) {
  constexpr int64_t kVectors = kBlockHeaps / 4;
  const __m256i one = _mm256_set1_epi64x(1);
  for (size_t word = 0; word < words; ++word) {
    // NOLINTNEXTLINE(*-avoid-c-arrays): a template drops the vector's type.
    __m256i reached[kVectors] = {};
    const __m256i first = _mm256_set1_epi64x(static_cast<int64_t>(64 * word));
    for (const MarkTerm& term : terms) {
      const __m256i other = _mm256_set1_epi64x(static_cast<int64_t>(term.index)) ^ first;
#pragma GCC unroll 4
      for (int64_t i = 0; i < kVectors; ++i) {
        const auto* four = reinterpret_cast<const __m128i*>(indexes - term.back + 4 * i);
        reached[i] |= _mm256_sllv_epi64(one, _mm256_cvtepu16_epi64(_mm_loadl_epi64(four)) ^ other);
      }
    }
    for (int64_t i = 0; i < kVectors; ++i) {
      _mm256_storeu_si256(reinterpret_cast<__m256i*>(&marks[word][4 * i]), reached[i]);
    }
  }
}

[[gnu::target("avx2")]] bool HasSplit(const uint16_t* codes, int64_t rest, int64_t count,
                                      uint32_t value) {
  constexpr int64_t kLanes = 16;
  const __m256i reverse = _mm256_setr_epi8(14, 15, 12, 13, 10, 11, 8, 9, 6, 7, 4, 5, 2, 3, 0, 1, 14,
                                           15, 12, 13, 10, 11, 8, 9, 6, 7, 4, 5, 2, 3, 0, 1);
  const __m256i wanted = _mm256_set1_epi16(static_cast<int16_t>(value));
  int64_t small = 1;
  for (; small + 4 * kLanes <= count + 1; small += 4 * kLanes) {
    __m256i found = _mm256_setzero_si256();
#pragma GCC unroll 4
    for (int64_t at = small; at < small + 4 * kLanes; at += kLanes) {
      const __m256i rising = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(codes + at));
      const __m256i falling =
          _mm256_loadu2_m128i(reinterpret_cast<const __m128i*>(codes + rest - at - 15),
                              reinterpret_cast<const __m128i*>(codes + rest - at - 7));
      found |= _mm256_cmpeq_epi16(rising ^ _mm256_shuffle_epi8(falling, reverse), wanted);
    }
    if (_mm256_movemask_epi8(found) != 0) return true;
  }
  for (; small <= count; ++small) {
    if (std::cmp_equal(codes[small] ^ codes[rest - small], value)) return true;
  }
  return false;
}

#else

bool CanMarkBlocks() { return false; }
void MarkBlock(const uint16_t*, std::span<const MarkTerm>, size_t, BlockMarks&) { std::abort(); }
bool HasSplit(const uint16_t*, int64_t, int64_t, uint32_t) { std::abort(); }

#endif

}  // namespace zermelo
