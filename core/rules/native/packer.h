// Writes the calls of runtime/hot/pack_fields.h that unpack %position, and that pack others. The
// layouts are constants, so all that is left of those calls once they are inlined is shifts and
// masks.

#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/rules/native/constants.h"

namespace zermelo::rules {

// What a field of the next position holds. With no value, a field of fixed size is kept.
struct NextField {
  std::optional<Value> value;  // A kAddress is that of a ShortList, or for a point, of its items.
  std::optional<Value> index;  // If it is given, the value replaces just this item.
};

class Packer {
 public:
  Packer(const Layout& layout, Constants& constants, Writer& out);

  // Roughly how many instructions of the rules are as dear to compile as one call of Pack.
  static size_t Weight(const Layout& layout);

  // Comes before all other code from here. Gives each field that is wanted, and then the turn.
  std::vector<Value> Unpack(const std::vector<bool>& wanted);

  // Packs the turn and the fields of fixed size, and gives the address of those words.
  Value PackFixed(std::span<const NextField> fields, const Value& turn);
  // Then writes the whole position from the target's word `start` on, and gives where it ends.
  Value PackRest(std::span<const NextField> fields, const Value& start);

  // The value as the field holds it.
  static Value Admit(const Layout& layout, size_t field, const Value& value, Constants& constants,
                     Writer& out);

  // Such a list need not be unpacked. An index must be in range.
  bool IsPackedList(size_t field) const;
  bool ReadsPacked(size_t field) const;
  Value Length(size_t field);
  Value Item(size_t field, const Value& index);
  void ReadShort(size_t field, const Value& list);
  Value Items(size_t field, size_t first, size_t count);  // As Op::kPackedItems.
  Value Rank(size_t field, const Value& code);            // As Op::kPackedRank.

 private:
  Value LayoutOf(size_t field) { return constants_.Of(layout_, field); }
  void Write(size_t field, const NextField& next);

  const Layout& layout_;
  Constants& constants_;
  Writer& out_;
  // On the stack, which LLVM will do away with.
  Value from_;  // The fixed words of %position.
  Value to_;
  Value writer_;
};

}  // namespace zermelo::rules
