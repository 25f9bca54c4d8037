// Runs of bits in words, lowest first.

#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "core/base/array.h"
#include "core/game/position.h"

namespace zermelo::rules {

// `count` is from 0 to 64 throughout.
constexpr uint64_t LowBits(size_t count) {
  return count == 64 ? ~uint64_t{0} : (uint64_t{1} << count) - 1;
}

class BitReader {
 public:
  BitReader(PositionView words, size_t at) : words_(words), at_(at) {}

  uint64_t Take(size_t count) {
    if (count == 0) return 0;
    const size_t shift = at_ % 64;
    uint64_t bits = words_[at_ / 64] >> shift;
    if (shift + count > 64) bits |= words_[at_ / 64 + 1] << (64 - shift);
    at_ += count;
    return bits & LowBits(count);
  }

 private:
  PositionView words_;
  size_t at_;
};

// Overwrites what is there, and adds words as they are needed.
class BitWriter {
 public:
  BitWriter(Array<uint64_t>& words, size_t at) : words_(words), at_(at) {}

  // `bits` has none above the lowest `count`.
  void Put(uint64_t bits, size_t count) {
    if (count == 0) return;
    const size_t index = at_ / 64;
    const size_t shift = at_ % 64;
    at_ += count;
    if (at_ > words_.size() * 64) words_.push_back(0);
    words_[index] = (words_[index] & ~(LowBits(count) << shift)) | bits << shift;
    if (shift + count > 64) {
      words_[index + 1] = (words_[index + 1] & ~LowBits(shift + count - 64)) | bits >> (64 - shift);
    }
  }

  // Any number of them.
  void PutZerosUpTo(size_t end) {
    while (at_ < end) Put(0, std::min<size_t>(end - at_, 64));
  }

  size_t at() const { return at_; }

 private:
  Array<uint64_t>& words_;
  size_t at_;
};

}  // namespace zermelo::rules
