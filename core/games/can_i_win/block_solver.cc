#include "core/games/can_i_win/block_solver.h"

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

// Leaves in job.losses the subsets that are won at once or by a large number.
ZERMELO_INLINE void GatherWins(const BlockJob& job, size_t words) {
  if (!job.seeded) std::memset(job.losses, 0, words * sizeof(uint64_t));
  for (size_t word = 0; word < words; word += 2 * kWidth) {
    Vector low = VectorAt(job.losses + word);
    Vector high = VectorAt(job.losses + word + kWidth);
    for (const uint64_t* successor : job.successors) {
      low |= VectorAt(successor + word);
      high |= VectorAt(successor + word + kWidth);
    }
    VectorAt(job.losses + word) = low;
    VectorAt(job.losses + word + kWidth) = high;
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

// Words are solved from the last down. When one completes an aligned run, in which some number is
// used, the run's losses are wins in the run before it, where that number is free.
ZERMELO_INLINE void SolveSlices(Slice* slices, size_t words) {
  for (size_t word = words; word-- > 0;) {
    SolveWords(slices[word]);
    const size_t run = word & -word;
    for (size_t i = word; i < word + run; ++i) {
#pragma GCC unroll 2
      for (size_t v = 0; v < kVectors; ++v) slices[i - run].lanes[v] |= slices[i].lanes[v];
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
  if (static_cast<bool>(__builtin_cpu_supports("avx2"))) return InstructionSet::kAvx2;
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
