#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "core/rules/ir/word.h"

namespace zermelo::rules {

// Matsumoto and Nishimura's MT19937, on a state of immediates that it does not own, such as the
// items of a kRandom. The last says how many of the others have been used, or is None until there
// is a seed.
class MersenneTwister {
 public:
  static constexpr size_t kDegree = 624;
  static constexpr size_t kStateWords = kDegree + 1;

  explicit MersenneTwister(std::span<Word> state) : state_(state) {}

  bool has_seed() const { return state_[kDegree] != kNone; }
  void ForgetSeed() { state_[kDegree] = kNone; }
  // As its authors seed it from an array, which std::mt19937 cannot. REQUIRES: `key` is not empty.
  void Seed(std::span<const uint32_t> key);

  // REQUIRES: has_seed().
  uint32_t Next();

 private:
  uint32_t Get(size_t i) const { return static_cast<uint32_t>(SmallValue(state_[i])); }
  void Set(size_t i, uint32_t bits) { state_[i] = Small(bits); }
  void Twist();

  std::span<Word> state_;
};

}  // namespace zermelo::rules
