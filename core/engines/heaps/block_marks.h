// The vector loops of the sparse-space method.

#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

namespace zermelo {

inline constexpr int64_t kBlockHeaps = 16;
inline constexpr int64_t kMostMarkWords = 8;

// A move from each heap of a block: to the heap that has `back` tokens fewer, beside one with
// `index`.
struct MarkTerm {
  int64_t back;
  uint64_t index;
};

// For each word of a bitmap of indexes, that word for each heap.
using BlockMarks = std::array<std::array<uint64_t, kBlockHeaps>, kMostMarkWords>;

// Whether the processor has the instructions for the rest.
bool CanMarkBlocks();

// Sets the first `words` to the exclusive ors that the terms reach from the block whose indexes
// start at `indexes`. One that is too large for them is left out.
void MarkBlock(const uint16_t* indexes, std::span<const MarkTerm> terms, size_t words,
               BlockMarks& marks);

// Whether codes[i] ^ codes[rest - i] is `value` for some i from 1 to `count`.
bool HasSplit(const uint16_t* codes, int64_t rest, int64_t count, uint32_t value);

}  // namespace zermelo
