// The bits of value_coding.h, for its encoder and its decoder.
//
// A value begins with a Code. That of an int from 0 up takes 2 bits, the other usual ones take 4,
// and the rest take 8. Numbers and sizes are "counts": 2 bits up to 1, 4 up to 5, 6 up to 13, and
// so on, but never more than 12 bits above the number's own.

#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

#include "core/rules/runtime/hot/bits.h"

namespace zermelo::rules::value_format {

// Each is its own bits, and is followed by what its comment says. Only kNatural ends in two zeros.
enum class Code : uint8_t {
  kNatural = 0,  // A count.
  kNoneValue = 1,
  kFalseValue = 2,
  kTrueValue = 3,
  kNegative = 5,  // The count of its complement.
  kAscii = 6,     // A size, and kAsciiBits for each character.
  kTuple = 7,     // A size and the items, as for the next.
  kList = 9,
  kSet = 10,  // See set_coding.h. If it is no mask, a size and the members. So for the next.
  kFrozenSet = 11,
  kDict = 13,  // A size, and each key and its value.
  // The count of its class from kFirstDefined. Then an enum's member has its index, a flag its
  // bits, and a named tuple its items. An instance has a 1 and its fields, or a 0, a size, and
  // names and values.
  kDefined = 14,
  kCounter = 0x0f,      // As kDict.
  kDefaultDict = 0x1f,  // The factory, and then as kDict.
  kUnicode = 0x2f,      // A size, and kUnicodeBits for each character.
  kTagged = 0x3f,       // The count of the Word without its low three bits.
  kFunction = 0x4f,     // The count of its index in the program.
  kPermanent = 0x5f,    // The Word.
  kOther = 0x6f,        // The counts of its kind, subclass and size, and its items or raw words.
};

inline constexpr size_t kAsciiBits = 7;
inline constexpr size_t kUnicodeBits = 21;
inline constexpr size_t kMostUnaryWidth = 6;
inline constexpr size_t kWidthBits = 6;

inline void PutCode(Code code, BitAppender& out) {
  const auto bits = static_cast<uint64_t>(code);
  const size_t length = bits % 16 == 15 ? 8 : 4;
  out.Put(bits, code == Code::kNatural ? 2 : length);
}

inline Code TakeCode(BitReader& in) {
  uint64_t bits = in.Take(2);
  if (bits != 0) bits |= in.Take(2) << 2;
  if (bits == 15) bits |= in.Take(4) << 4;
  return static_cast<Code>(bits);
}

// Writes how many bits `count + 2` has below its highest, and then those. REQUIRES: count < 2^63.
inline void PutCount(uint64_t count, BitAppender& out) {
  const auto width = static_cast<size_t>(63 - std::countl_zero(count + 2));
  const uint64_t rest = (count + 2) & LowBits(width);
  if (width <= kMostUnaryWidth) {
    out.Put((rest << 1 | 1) << (width - 1), 2 * width);
    return;
  }
  out.Put(width << kMostUnaryWidth, kMostUnaryWidth + kWidthBits);
  out.Put(rest, width);
}

inline uint64_t TakeCount(BitReader& in) {
  size_t width = 1;
  while (width <= kMostUnaryWidth && in.Take(1) == 0) ++width;
  if (width > kMostUnaryWidth) width = in.Take(kWidthBits);
  return (uint64_t{1} << width | in.Take(width)) - 2;
}

}  // namespace zermelo::rules::value_format
