// How a State is packed into a position, lowest bits first:
//
//     | turn | fields of fixed size ... | fields of varying size ... | zeros |
//
//     bounded int or bool    its distance from the lower bound
//     other int              7 bits of length, then its zigzag code less the leading 1; or
//                            kBigMark, 32 bits of limb count and sign, then the limbs
//     fixed set              a bit for each possible member
//     fixed list             the length, the items, and zeros for those that are missing
//     other set or list      the length as an unbounded int, then the items

#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/base/array.h"
#include "core/game/game.h"
#include "core/rules/runtime/runtime.h"

namespace zermelo::rules {

// One field, once its bounds are known.
struct FieldLayout {
  const Field* field = nullptr;
  Kind kind = Kind::kInt;  // Or kSet or kList. A bool is an int from 0 to 1.

  // Of the int, or of each item.
  bool is_bool = false;
  bool is_bounded = false;
  Integer low, high;                // `high` is excluded.
  uint64_t small_count = 0;         // high - low if both are immediates, else 0.
  std::optional<size_t> item_bits;  // Absent if it is written as an unbounded int.

  std::optional<size_t> most_items;
  std::optional<size_t> bits;  // Of the whole field, if that is fixed.
  size_t offset = 0;           // Likewise.
};

class Layout {
 public:
  // Reads the bounds from the globals that the class statement has set. Throws Error if one is bad.
  Layout(std::span<const Field> fields, std::span<const Word> globals);

  std::span<const FieldLayout> fields() const { return fields_; }
  size_t position_words() const { return varies_ ? 0 : fixed_words(); }
  size_t fixed_bits() const { return fixed_bits_; }
  size_t fixed_words() const { return (fixed_bits_ + 63) / 64; }
  Storage storage() const;

  // Sets a value for each field and then the turn.
  void Unpack(PositionView position, Runtime& runtime, Word* state) const;

  // Appends a position to `out`. Where `values` has kUnset, the field is as in `from`, which
  // unpacks to `kept`. Throws Fault for a value out of bounds.
  void Pack(const Word* values, int turn, Runtime& runtime, Array<uint64_t>& out,
            PositionView from = {}, const Word* kept = nullptr) const;

 private:
  std::vector<FieldLayout> fields_;
  size_t fixed_bits_ = 1;
  bool varies_ = false;
};

// A routine.
Word Store(Runtime& runtime, Word value, Word field);

}  // namespace zermelo::rules
