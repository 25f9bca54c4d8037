// Checks, packs and unpacks the ints of a position: see field_layout.h. A Writer is a BitReplacer
// or a BitAppender.

#pragma once

#include <bit>

#include "core/rules/runtime/hot/bits.h"
#include "core/rules/runtime/hot/field_layout.h"
#include "core/rules/runtime/hot/ints.h"

namespace zermelo::rules {

// These throw Fault if the layout cannot hold the number. The first knows that it cannot.
[[noreturn, gnu::cold]] void FailBounds(const FieldLayout& layout, Word number);
ZERMELO_ONLY_READS void CheckBounds(const FieldLayout& layout, Word number);
// Between a kWideInt and the limbs of its distance from the lower bound, with any leading zeros.
ZERMELO_ONLY_READS const Object& ToWideOffset(Runtime& runtime, const FieldLayout& layout,
                                              Word number);
ZERMELO_ONLY_READS Word FromWideOffset(Runtime& runtime, const FieldLayout& layout,
                                       const Object& limbs);

inline constexpr size_t kIntHeaderBits = 7;
inline constexpr uint64_t kBigMark = 64;

// Whether the machine can check and pack the ints of this layout without making Words of them.
template <typename Int>
bool HoldsBounds(const FieldLayout& layout) {
  return !kIsWord<Int> && layout.encoding != FieldLayout::Encoding::kAnyInt &&
         layout.least <= layout.greatest && layout.least == static_cast<Int>(layout.least) &&
         layout.greatest == static_cast<Int>(layout.greatest);
}

// The distance from the lower bound. REQUIRES: a kSmallInt, or HoldsBounds.
template <typename Int>
Unsigned<Int> OffsetOf(const FieldLayout& layout, Int number) {
  using Offset = Unsigned<Int>;
  const auto least = static_cast<Offset>(layout.least);
  const auto last = static_cast<Offset>(layout.greatest) - least;
  if constexpr (kIsWord<Int>) {
    if (layout.is_bool && number != kNone) return number == kTrue || number == Small(1) ? 1 : 0;
    // The rotation makes any Word that is no immediate huge.
    const Offset offset = std::rotr(number - 2 * least, 1);
    if (offset <= last) [[likely]] {
      return offset;
    }
    FailBounds(layout, number);
  } else {
    BailUnless(static_cast<Offset>(number) - least <= last);
    return static_cast<Offset>(number) - least;
  }
}

// Gives the number, once it has checked that the layout can hold it.
template <typename Int>
Int CoerceToFieldInt(Runtime& runtime, const FieldLayout& layout, Int number) {
  if (layout.encoding == FieldLayout::Encoding::kSmallInt || HoldsBounds<Int>(layout)) {
    OffsetOf(layout, number);
    return number;
  }
  if (layout.is_bounded) CheckBounds(layout, BoxInt(runtime, number));
  if constexpr (kIsWord<Int>) {
    if (number == kNone) FailBounds(layout, number);
  }
  return number;
}

// Numbers the immediates 0, -1, 1, -2 and so on from 0.
constexpr uint64_t Zigzag(Word number) {
  return number ^ static_cast<uint64_t>(Signed(number) >> 63);
}
constexpr Word FromZigzag(uint64_t zigzag) { return (zigzag ^ -(zigzag & 1)) & ~uint64_t{1}; }

template <typename Writer>
void PutAnyInt(Runtime& runtime, Word number, Writer& out) {
  if (IsImmediate(number)) [[likely]] {
    const uint64_t zigzag = Zigzag(number);
    const auto length = static_cast<size_t>(64 - std::countl_zero(zigzag));
    const size_t count = length == 0 ? 0 : length - 1;
    const uint64_t rest = zigzag & ((uint64_t{1} << count) - 1);
    if (count + kIntHeaderBits <= 64) [[likely]] {
      out.Put(rest << kIntHeaderBits | length, count + kIntHeaderBits);
      return;
    }
    out.Put(length, kIntHeaderBits);
    out.Put(rest, count);
    return;
  }
  Poll(runtime);  // A list may hold the same huge int millions of times.
  const Object& big = ObjectOf(number);
  out.Put((big.size * uint64_t{2} + (big.negative() ? 1 : 0)) << kIntHeaderBits | kBigMark,
          kIntHeaderBits + 32);
  for (const Word limb : big.span()) out.Put(limb, 64);
}

// REQUIRES: it is next in `in`, and is an immediate.
inline Word TakeImmediate(BitReader& in, uint64_t length) {
  if (length == 0) return 0;
  return FromZigzag(uint64_t{1} << (length - 1) | in.Take(length - 1));
}

template <typename Int>
Int TakeAnyInt(Runtime& runtime, BitReader& in) {
  const uint64_t length = in.Take(kIntHeaderBits);
  if (length != kBigMark) [[likely]] {
    return UnboxInt<Int>(TakeImmediate(in, length));
  }
  BailUnless(kIsWord<Int> || sizeof(Int) > 8, Bail::kLongInt);
  const uint64_t header = in.Take(32);
  Object& big = runtime.heap.New(Object::Kind::kBigInt, header / 2);
  if (header % 2 == 1) big.subclass = Class::kNegative;
  for (Word& limb : big.span()) limb = in.Take(64);
  return UnboxInt<Int>(WordOf(big));
}

// The bits of the word that starts `done` bits into `bits` of them.
constexpr size_t BitsInWord(size_t bits, size_t done) {
  return bits - done < 64 ? bits - done : 64;
}

template <typename Int, typename Writer>
void PutInt(Runtime& runtime, const FieldLayout& layout, Int number, Writer& out) {
  if (layout.encoding == FieldLayout::Encoding::kAnyInt) {
    PutAnyInt(runtime, BoxInt(runtime, CoerceToFieldInt(runtime, layout, number)), out);
  } else if (layout.encoding == FieldLayout::Encoding::kSmallInt || HoldsBounds<Int>(layout)) {
    const Unsigned<Int> offset = OffsetOf(layout, number);
    out.Put(static_cast<uint64_t>(offset), BitsInWord(layout.bits, 0));
    if constexpr (sizeof(Int) > 8) {
      if (layout.bits > 64) out.Put(static_cast<uint64_t>(offset >> 64), layout.bits - 64);
    }
  } else {
    const Object& limbs = ToWideOffset(runtime, layout, BoxInt(runtime, number));
    for (size_t done = 0; done < layout.bits; done += 64) {
      out.Put(limbs.items[done / 64], BitsInWord(layout.bits, done));
    }
  }
}

template <typename Int>
Int TakeInt(Runtime& runtime, const FieldLayout& layout, BitReader& in) {
  if (layout.encoding == FieldLayout::Encoding::kAnyInt) return TakeAnyInt<Int>(runtime, in);
  if (layout.encoding == FieldLayout::Encoding::kSmallInt) {
    return FromNumber<Int>(Signed(in.Take(layout.bits)) + static_cast<int64_t>(layout.least));
  }
  if (HoldsBounds<Int>(layout)) {
    Unsigned<Int> offset = in.Take(BitsInWord(layout.bits, 0));
    if constexpr (sizeof(Int) > 8) {
      if (layout.bits > 64) offset |= Unsigned<Int>{in.Take(layout.bits - 64)} << 64;
    }
    return static_cast<Int>(offset + static_cast<Unsigned<Int>>(layout.least));
  }
  const Object& limbs = runtime.heap.New(Object::Kind::kBigInt, WordsFor(layout.bits));
  for (size_t done = 0; done < layout.bits; done += 64) {
    limbs.items[done / 64] = in.Take(BitsInWord(layout.bits, done));
  }
  return UnboxInt<Int>(FromWideOffset(runtime, layout, limbs));
}

// As TakeInt, but a bool is True or False.
inline Word TakeIntOrBool(Runtime& runtime, const FieldLayout& layout, BitReader& in) {
  return layout.is_bool ? Bool(in.Take(1) != 0) : TakeInt<Word>(runtime, layout, in);
}

}  // namespace zermelo::rules
