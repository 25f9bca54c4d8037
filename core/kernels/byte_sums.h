#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "core/kernels/kernel.h"

namespace zermelo {

// A weight for each bit of a position's first few words, summed for each value of each byte.
struct ByteSums {
  static constexpr size_t kWords = 4;

  // For the positions of one player's turn.
  struct Side {
    float base;
    std::array<std::array<float, 256>, 8 * kWords> bytes;
  };

  float Of(Packed key) const {
    const Side& side = sides[key.words[0] & 1];
    float sum = side.base;
    for (size_t i = 0; i < key.size && i < kWords; ++i) {
      size_t place = 8 * i;
      for (uint64_t rest = key.words[i]; rest != 0; rest >>= 8)
        sum += side.bytes[place++][rest & 255];
    }
    return sum;
  }

  std::array<Side, 2> sides{};
};

}  // namespace zermelo
