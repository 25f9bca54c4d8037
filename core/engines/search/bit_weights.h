#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "core/game/position.h"
#include "core/kernels/byte_sums.h"

namespace zermelo {

// A guess at what a position is worth to its mover: a sum of weights, one for each bit that is set
// in its first few words, fitted to the outcomes of random games. It knows nothing of the layout,
// yet finds that a central cell or a full store is good. Immutable.
class BitWeights {
 public:
  static constexpr size_t kWords = ByteSums::kWords;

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

  float Worth(PositionView key) const { return sums_.Of({key.data(), key.size()}); }
  const ByteSums& sums() const { return sums_; }

 private:
  ByteSums sums_;
};

}  // namespace zermelo
