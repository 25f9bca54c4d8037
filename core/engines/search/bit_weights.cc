#include "core/engines/search/bit_weights.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "core/base/random.h"

namespace zermelo {
namespace {

// The share of its error that the first example corrects. It falls evenly to 0.
constexpr float kFirstStep = 0.05F;

template <typename Visit>
void ForEachSetBit(const BitWeights::Example& example, Visit visit) {
  for (size_t i = 0; i < BitWeights::kWords; ++i) {
    for (uint64_t rest = example.words[i]; rest != 0; rest &= rest - 1) {
      visit(64 * i + std::countr_zero(rest));
    }
  }
}

}  // namespace

BitWeights::Example BitWeights::ExampleOf(PositionView key, float worth) {
  Example example = {.worth = worth};
  std::copy_n(key.begin(), std::min(key.size(), kWords), example.words.begin());
  return example;
}

BitWeights::BitWeights(std::span<Example> examples) {
  std::array<std::array<float, 64 * kWords>, 2> weights{};
  Random random(0);
  for (size_t left = examples.size(); left > 0; --left) {
    const Example example = std::exchange(examples[random.Below(left)], examples[left - 1]);
    const int turn = TurnOf(example.words);
    float error = example.worth - sums_.sides[turn].base;
    float terms = 1;
    ForEachSetBit(example, [&](size_t bit) {
      error -= weights[turn][bit];
      ++terms;
    });
    const float step = kFirstStep * static_cast<float>(left) / static_cast<float>(examples.size());
    const float change = step * error / terms;
    sums_.sides[turn].base += change;
    ForEachSetBit(example, [&](size_t bit) { weights[turn][bit] += change; });
  }
  for (size_t turn = 0; turn < 2; ++turn) {
    for (size_t place = 0; place < 8 * kWords; ++place) {
      std::array<float, 256>& sums = sums_.sides[turn].bytes[place];
      for (size_t byte = 1; byte < sums.size(); ++byte) {
        sums[byte] = sums[byte & (byte - 1)] + weights[turn][8 * place + std::countr_zero(byte)];
      }
    }
  }
}

}  // namespace zermelo
