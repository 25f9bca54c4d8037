// The inner loop of the kernel. A block has one bit for each subset of the small numbers: bit i of
// its index says that the i-th smallest is used. The lowest six are thus solved inside a word.

#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace zermelo::can_i_win {

enum class InstructionSet { kPortable, kAvx2 };

// The best that this processor has.
InstructionSet BestInstructionSet();

// Blocks are solved this many at a time, one in each SIMD lane, and none may depend on another.
inline constexpr size_t kLanes = 8;
inline constexpr size_t kLeastBlockWords = 8;

struct BlockJob {
  // The solved blocks that one more large number leads to. A set bit there is a loss.
  std::span<const uint64_t* const> successors;
  // On entry: whether `losses` holds, as set bits, subsets that are known to be wins.
  bool seeded = false;
  // On exit: a bit is set if the player to move loses.
  uint64_t* losses = nullptr;
};

// Solves up to kLanes blocks of `words` words, a power of two. `scratch` has kLanes * `words`
// words.
void SolveBlocks(InstructionSet instructions, std::span<const BlockJob> jobs, size_t words,
                 uint64_t* scratch);

}  // namespace zermelo::can_i_win
