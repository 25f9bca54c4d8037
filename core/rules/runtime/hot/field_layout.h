// How a State is packed into a position, lowest bits first:
//
//     | turn | fields of fixed size ... | fields of varying size ... | zeros |

#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace zermelo::rules {

struct FieldBounds;

// One field, or the items of one, once the bounds are known. It is plain data, and a collection's
// is followed in memory by that of its items. Native code has a copy of those bytes as a constant,
// so whatever depends on them is settled when it is compiled.
struct FieldLayout {
  enum class Encoding : uint8_t {
    kSmallInt,   // Its distance from the lower bound. Both bounds are immediates, as for a bool.
    kWideInt,    // The same for other bounds.
    kAnyInt,     // 7 bits of length, then its zigzag code less the leading 1. Or kBigMark, 32 bits
                 // of limb count and sign, and the limbs.
    kMask,       // A set, with a bit for each possible member.
    kFixedList,  // The length, the items, and zeros for those that are missing.
    kSet,        // The length as a kAnyInt, then the members. But see has_unbounded_ints.
    kList,       // Likewise.
    kValue,      // Any value: see field_pattern.h and value_coding.h.
  };

  const FieldLayout& item() const { return this[1]; }
  bool is_int() const { return encoding <= Encoding::kAnyInt; }
  bool is_set() const { return encoding == Encoding::kMask || encoding == Encoding::kSet; }
  bool is_value() const { return encoding == Encoding::kValue; }
  bool is_fixed() const { return encoding != Encoding::kAnyInt && encoding < Encoding::kSet; }
  // Such a list first tries its FieldPattern. Such a set starts with a bit that says whether it is
  // a small set, and then has only the width of its mask, and the mask.
  bool has_unbounded_ints() const {
    return (encoding == Encoding::kSet || encoding == Encoding::kList) && !item().is_bounded;
  }

  // Of an int: the least and the greatest that it holds, if it is bounded and 128 bits hold them.
  __int128_t least = 0;
  __int128_t greatest = -1;

  size_t bits = 0;    // If it is fixed.
  size_t offset = 0;  // Of a whole field that is.
  size_t most_items = SIZE_MAX;
  size_t length_bits = 0;               // Of a kFixedList.
  const FieldBounds* bounds = nullptr;  // For what is rare, and for messages.
  uint32_t index = 0;                   // Of a whole field.
  // Only in Layout::with_usual_shapes, for a kFixedList that stands for a list, a tuple or a string
  // of varying size. It has exactly `most_items`, and these bits in place of its length.
  uint64_t usual_header = 0;
  bool is_usual = false;
  bool is_general = false;  // It does not make a list of a tuple.
  bool is_tuple = false;
  bool is_text = false;  // Of its items too, which are then packed as their ranks in `codes`.
  std::array<uint32_t, 8> codes{};  // Each as a Word.
  Encoding encoding = Encoding::kAnyInt;
  bool is_bool = false;
  bool is_bounded = false;
};

}  // namespace zermelo::rules
