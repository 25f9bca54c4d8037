// Lists that are held as a field's packed bits, in registers: see native/short_lists.cc. `field` is
// a list that HasSmallItems, all of which fit one word. Whatever it could not hold bails out.

#pragma once

#include <cstddef>
#include <cstdint>

#include "core/rules/runtime/hot/pack_fields.h"

namespace zermelo::rules {

struct ShortList {
  uint64_t bits;  // With zeros past the last item.
  uint64_t length;
};

// All the bits of so many items.
inline uint64_t MaskOfItems(const FieldLayout& field, uint64_t count) {
  const size_t bits = count * field.item().bits;
  return field.most_items * field.item().bits < 64 ? (uint64_t{1} << bits) - 1 : LowBits(bits);
}

// An index past the field's last item is only ever given with no bits to shift.
inline size_t ShiftOfItem(const FieldLayout& field, uint64_t index) {
  return index * field.item().bits % 64;
}

inline uint64_t BitsOfItem(const FieldLayout& field, Word item) {
  BailUnless(field.item().is_bool ? HasTag(item, Tag::kBool) : IsImmediate(item));
  return SmallItemBits(field, item);
}

inline void ReadShort(const FieldLayout* field, ShortList* list, const uint64_t* fixed) {
  BitReader in = {fixed, field->offset};
  list->length = TakeLength(*field, in);
  list->bits = in.Take(field->most_items * field->item().bits);
}

inline void WriteShort(const FieldLayout* field, const PositionWriter* writer,
                       const ShortList* list) {
  BitReplacer out = {writer->fixed, field->offset};
  PutLength(*field, list->length, out);
  out.Put(list->bits, field->most_items * field->item().bits);
}

inline int64_t ShortLength(const ShortList* list) { return Signed(list->length); }

// In these two, the index is in range.
inline Word ShortItem(const FieldLayout* field, const ShortList* list, int64_t index) {
  return SmallItem(field->item(), list->bits >> ShiftOfItem(*field, index));
}

inline void SetShortItem(const FieldLayout* field, ShortList* list, int64_t index, Word item) {
  const size_t shift = ShiftOfItem(*field, index);
  list->bits &= ~(LowBits(field->item().bits) << shift);
  list->bits |= BitsOfItem(*field, item) << shift;
}

inline void ExtendShort(const FieldLayout* field, ShortList* list, const ShortList* more) {
  list->bits |= more->bits << ShiftOfItem(*field, list->length);
  list->length += more->length;
  BailUnless(list->length <= field->most_items);
}

inline void AppendShort(const FieldLayout* field, ShortList* list, Word item) {
  const ShortList one = {BitsOfItem(*field, item), 1};
  ExtendShort(field, list, &one);
}

inline void ExtendShortByObject(const FieldLayout* field, ShortList* list, const Object& more) {
  for (const Word item : more.span()) AppendShort(field, list, item);
}

// Leaves only list[start:stop].
inline void SliceShort(const FieldLayout* field, ShortList* list, Word start, Word stop) {
  const auto resolve = [length = Signed(list->length)](Word end, uint64_t if_none) -> uint64_t {
    if (end == kNone) return if_none;
    BailUnless(IsImmediate(end));
    const int64_t at = SmallValue(end) + (Signed(end) < 0 ? length : 0);
    if (at < 0) return 0;
    return at > length ? length : at;
  };
  const uint64_t first = resolve(start, 0);
  const uint64_t end = resolve(stop, list->length);
  list->length = end > first ? end - first : 0;
  list->bits = list->bits >> ShiftOfItem(*field, first) & MaskOfItems(*field, list->length);
}

// Leaves list[:stop] + piece + list[start:].
inline void SpliceShort(const FieldLayout* field, ShortList* list, Word stop, const Object& piece,
                        Word start) {
  if (piece.size == 1 && IsImmediate(stop) && stop / 2 < list->length && start == stop + Small(1)) {
    SetShortItem(field, list, SmallValue(stop), piece.items[0]);
    return;
  }
  ShortList rest = *list;
  SliceShort(field, list, kNone, stop);
  ExtendShortByObject(field, list, piece);
  SliceShort(field, &rest, start, kNone);
  ExtendShort(field, list, &rest);
}

}  // namespace zermelo::rules
