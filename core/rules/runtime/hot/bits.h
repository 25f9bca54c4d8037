// Runs of bits in words, lowest first. A `count` is from 0 to 64, and `bits` has none above it.

#pragma once

#include <cstddef>
#include <cstdint>

#include "core/rules/runtime/hot/effects.h"

namespace zermelo {
template <typename T>
class Array;
}  // namespace zermelo

namespace zermelo::rules {

constexpr uint64_t LowBits(size_t count) {
  return count == 64 ? ~uint64_t{0} : (uint64_t{1} << count) - 1;
}

constexpr size_t WordsFor(size_t bits) { return (bits + 63) / 64; }

struct BitReader {
  [[gnu::always_inline]] uint64_t Take(size_t count) {
    if (count == 0) return 0;
    const size_t shift = at % 64;
    uint64_t bits = words[at / 64] >> shift;
    if (shift + count > 64) bits |= words[at / 64 + 1] << (64 - shift);
    at += count;
    return bits & LowBits(count);
  }

  const uint64_t* words;
  size_t at;
};

// Replaces bits of words that are there.
struct BitReplacer {
  void Put(uint64_t bits, size_t count) {
    if (count == 0) return;
    uint64_t* word = words + at / 64;
    const size_t shift = at % 64;
    at += count;
    word[0] = (word[0] & ~(LowBits(count) << shift)) | bits << shift;
    if (shift + count > 64)
      word[1] = (word[1] & ~LowBits(shift + count - 64)) | bits >> (64 - shift);
  }

  uint64_t* words;
  size_t at;
};

// The words of an Array, all of its capacity, for code that cannot include its header.
class WordBuffer {
 public:
  WordBuffer() = default;
  explicit WordBuffer(Array<uint64_t>& storage);

  // With room for `size` of them.
  uint64_t* words(size_t size) {
    if (size > capacity_) [[unlikely]] {
      Grow(size);
    }
    return words_;
  }

 private:
  [[gnu::cold]] ZERMELO_WRITES_ARGUMENTS void Grow(size_t size);

  Array<uint64_t>* storage_ = nullptr;
  uint64_t* words_ = nullptr;
  size_t capacity_ = 0;
};

// Adds bits to the end of a buffer.
struct BitAppender {
  [[gnu::always_inline]] void Put(uint64_t bits, size_t count) {
    held |= bits << used;
    if (used + count >= 64) {
      out->words(index + 1)[index] = held;
      ++index;
      held = bits >> 1 >> (63 - used);
    }
    used = (used + count) % 64;
  }

  // Gives the index after the last word.
  size_t Finish() const {
    if (used == 0) return index;
    out->words(index + 1)[index] = held;
    return index + 1;
  }

  WordBuffer* out;
  size_t index;  // Of the word that `held` will go to.
  uint64_t held;
  size_t used;  // Of its bits.
};

}  // namespace zermelo::rules
