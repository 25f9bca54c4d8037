#include "core/games/can_i_win/block_solver.h"

#include <algorithm>
#include <array>
#include <cstring>

// Everything below is inlined into one entry point for each instruction set, so no vector ever
// crosses a call.
#pragma GCC diagnostic ignored "-Wpsabi"

namespace zermelo::can_i_win {
namespace {

using Vector = uint64_t __attribute__((vector_size(32), aligned(8), may_alias));
constexpr size_t kWidth = 4;  // Words in a Vector.
constexpr size_t kVectors = kLanes / kWidth;

// The same word of every block. Its vectors are independent, which hides their latency.
struct Slice {
  Vector lanes[kVectors];  // NOLINT(*-avoid-c-arrays): a template would drop Vector's attributes.
};
struct Square {
  Vector rows[kWidth];  // NOLINT(*-avoid-c-arrays)
};

#define ZERMELO_INLINE [[gnu::always_inline]] inline

// NOLINTNEXTLINE(readability-non-const-parameter): they are written through the result.
ZERMELO_INLINE Vector& VectorAt(uint64_t* words) { return *reinterpret_cast<Vector*>(words); }
ZERMELO_INLINE const Vector& VectorAt(const uint64_t* words) {
  return *reinterpret_cast<const Vector*>(words);
}

ZERMELO_INLINE void Transpose(Square& square) {
  auto& [a, b, c, d] = square.rows;
  const Vector ab_even = __builtin_shufflevector(a, b, 0, 4, 2, 6);
  const Vector ab_odd = __builtin_shufflevector(a, b, 1, 5, 3, 7);
  const Vector cd_even = __builtin_shufflevector(c, d, 0, 4, 2, 6);
  const Vector cd_odd = __builtin_shufflevector(c, d, 1, 5, 3, 7);
  a = __builtin_shufflevector(ab_even, cd_even, 0, 1, 4, 5);
  b = __builtin_shufflevector(ab_odd, cd_odd, 0, 1, 4, 5);
  c = __builtin_shufflevector(ab_even, cd_even, 2, 3, 6, 7);
  d = __builtin_shufflevector(ab_odd, cd_odd, 2, 3, 6, 7);
}

// Leaves in job.losses the subsets that are won at once or by a large number. It reads four blocks
// at a time, as more streams than that defeat the processor's prefetching.
ZERMELO_INLINE void GatherWins(const BlockJob& job, size_t words) {
  const size_t count = job.successors.size();
  if (!job.seeded && count == 0) std::memset(job.losses, 0, words * sizeof(uint64_t));
  for (size_t first = 0; first < count; first += 4) {
    const uint64_t* a = job.successors[first];
    const uint64_t* b = job.successors[std::min(first + 1, count - 1)];
    const uint64_t* c = job.successors[std::min(first + 2, count - 1)];
    const uint64_t* d = job.successors[std::min(first + 3, count - 1)];
    uint64_t* wins = job.losses;
    const uint64_t* so_far = job.seeded || first > 0 ? wins : a;
    for (size_t at = 0; at < words; at += kWidth) {
      VectorAt(wins + at) = VectorAt(so_far + at) | VectorAt(a + at) | VectorAt(b + at) |
                            VectorAt(c + at) | VectorAt(d + at);
    }
  }
}

// Turns the wins that come from outside a word into its losses. Each round settles the subsets with
// one number fewer than the round before.
ZERMELO_INLINE void SolveWords(Slice& slice) {
  // kWithout[i] marks the subsets that lack the i-th number.
  constexpr std::array<uint64_t, 6> kWithout = {0x5555555555555555, 0x3333333333333333,
                                                0x0f0f0f0f0f0f0f0f, 0x00ff00ff00ff00ff,
                                                0x0000ffff0000ffff, 0x00000000ffffffff};
  Slice losses;
#pragma GCC unroll 2
  for (size_t v = 0; v < kVectors; ++v) losses.lanes[v] = ~slice.lanes[v];
#pragma GCC unroll 6
  for (size_t round = 0; round < kWithout.size(); ++round) {
#pragma GCC unroll 2
    for (size_t v = 0; v < kVectors; ++v) {
      Vector wins = slice.lanes[v];
#pragma GCC unroll 6
      for (size_t i = 0; i < kWithout.size(); ++i) {
        wins |= losses.lanes[v] >> (1 << i) & kWithout[i];
      }
      losses.lanes[v] = ~wins;
    }
  }
  slice = losses;
}

ZERMELO_INLINE void Include(Slice& wins, const Slice& losses) {
#pragma GCC unroll 2
  for (size_t v = 0; v < kVectors; ++v) wins.lanes[v] |= losses.lanes[v];
}

// Words are solved from the last down. When one completes an aligned run, in which some number is
// used, the run's losses are wins in the run before it, where that number is free.
ZERMELO_INLINE void SolveSlices(Slice* slices, size_t words) {
  for (size_t pair = words; pair > 0;) {
    pair -= 2;
    SolveWords(slices[pair + 1]);
    Include(slices[pair], slices[pair + 1]);
    SolveWords(slices[pair]);
    const size_t run = pair & -pair;
    for (size_t i = pair; i < pair + run; i += 2) {
      Include(slices[i - run], slices[i]);
      Include(slices[i + 1 - run], slices[i + 1]);
    }
  }
}

ZERMELO_INLINE void Solve(std::span<const BlockJob> jobs, size_t words, uint64_t* scratch) {
  for (const BlockJob& job : jobs) GatherWins(job, words);
  std::array<uint64_t*, kLanes> blocks{};  // Spare lanes repeat a block.
  for (size_t lane = 0; lane < kLanes; ++lane) blocks[lane] = jobs[lane % jobs.size()].losses;
  auto* slices = reinterpret_cast<Slice*>(scratch);

  Square square;
  for (size_t word = 0; word < words; word += kWidth) {
    for (size_t v = 0; v < kVectors; ++v) {
#pragma GCC unroll 4
      for (size_t i = 0; i < kWidth; ++i) square.rows[i] = VectorAt(blocks[v * kWidth + i] + word);
      Transpose(square);
#pragma GCC unroll 4
      for (size_t i = 0; i < kWidth; ++i) slices[word + i].lanes[v] = square.rows[i];
    }
  }
  SolveSlices(slices, words);
  for (size_t word = 0; word < words; word += kWidth) {
    for (size_t v = 0; v < kVectors; ++v) {
#pragma GCC unroll 4
      for (size_t i = 0; i < kWidth; ++i) square.rows[i] = slices[word + i].lanes[v];
      Transpose(square);
#pragma GCC unroll 4
      for (size_t i = 0; i < kWidth; ++i) VectorAt(blocks[v * kWidth + i] + word) = square.rows[i];
    }
  }
}

#ifdef __x86_64__
[[gnu::target("avx2")]] void SolveWithAvx2(std::span<const BlockJob> jobs, size_t words,
                                           uint64_t* scratch) {
  Solve(jobs, words, scratch);
}
#endif

}  // namespace

InstructionSet BestInstructionSet() {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2")) return InstructionSet::kAvx2;
#endif
  return InstructionSet::kPortable;
}

void SolveBlocks([[maybe_unused]] InstructionSet instructions, std::span<const BlockJob> jobs,
                 size_t words, uint64_t* scratch) {
#ifdef __x86_64__
  if (instructions == InstructionSet::kAvx2) {
    SolveWithAvx2(jobs, words, scratch);
    return;
  }
#endif
  Solve(jobs, words, scratch);
}

}  // namespace zermelo::can_i_win
