#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "core/game/position.h"

namespace zermelo {

// A guess at what a position is worth to its mover: a sum of weights, one for each bit that is set
// in its first few words, fitted to the outcomes of random games. It knows nothing of the layout,
// yet finds that a central cell or a full store is good. Immutable.
class BitWeights {
 public:
  static constexpr size_t kWords = 4;

  struct Example {
    std::array<uint64_t, kWords> words;
    float worth;
  };

  // Of a score, however large.
  static float Rounded(const Integer& score) {
    constexpr float kHuge = 1e19F;
    return score.is_small() ? static_cast<float>(score.small())
                            : kHuge * static_cast<float>(score.sign());
  }
  static Example ExampleOf(PositionView key, float worth);

  // Least squares, by one pass of stochastic gradient descent. Spoils the examples.
  explicit BitWeights(std::span<Example> examples);

  float Worth(PositionView key) const {
    const Side& side = sides_[TurnOf(key)];
    float worth = side.base;
    for (size_t i = 0; i < std::min(key.size(), kWords); ++i) {
      size_t place = 8 * i;
      for (uint64_t rest = key[i]; rest != 0; rest >>= 8) worth += side.bytes[place++][rest & 255];
    }
    return worth;
  }

 private:
  // For the positions of one player's turn.
  struct Side {
    float base;
    std::array<std::array<float, 256>, 8 * kWords> bytes;  // The sums for each value of each byte.
  };

  std::array<Side, 2> sides_{};
};

}  // namespace zermelo
