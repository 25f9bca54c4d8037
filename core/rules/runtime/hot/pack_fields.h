// Packs and unpacks whole positions, a field at a time.
//
// To unpack: StartReading, and then read the fields, those of varying size in their order. To pack:
// StartFixed, write the fields of fixed size that change, StartVarying, write all the rest in their
// order, and FinishPosition.

#pragma once

#include <new>

#include "core/rules/runtime/hot/pack_collections.h"

namespace zermelo::rules {

// For a kValue. The first gives the value, once it has checked that the field can hold it.
Word CoerceToFieldValue(Runtime& runtime, const FieldLayout& field, Word value);
void PutValue(Runtime& runtime, const FieldLayout& field, Word value, BitAppender& out);
Word TakeValue(Runtime& runtime, const FieldLayout& field, BitReader& in);
// For a list that has_unbounded_ints.
void PutIntList(Runtime& runtime, const FieldLayout& field, const Object& list, BitAppender& out);
Object& TakeIntList(Runtime& runtime, const FieldLayout& field, BitReader& in);

struct PositionReader {
  // Gives what `take` does with the bits of this field.
  template <typename Take>
  decltype(auto) Read(const FieldLayout& field, Take take) {
    if (!field.is_fixed()) return take(varying);
    BitReader in = {fixed, field.offset};
    return take(in);
  }

  const uint64_t* fixed;  // The words with the turn and the fields of fixed size.
  BitReader varying;
};

struct PositionWriter {
  template <typename Put>
  void Write(const FieldLayout& field, Put put) {
    BitReplacer out = {fixed, field.offset};
    field.is_fixed() ? put(out) : put(varying);
  }

  uint64_t* fixed;
  BitAppender varying;
};

// `fixed` is the position's first words, or a copy of them.
inline void StartReading(PositionReader* reader, const uint64_t* fixed, const uint64_t* position,
                         int64_t fixed_bits) {
  new (reader) PositionReader{fixed, {position, static_cast<size_t>(fixed_bits)}};
}

template <typename Int>
Int ReadInt(Runtime& runtime, const FieldLayout* field, PositionReader* reader) {
  return reader->Read(*field, [&](BitReader& in) { return TakeInt<Int>(runtime, *field, in); });
}

template <typename Set>
Set ReadSet(Runtime& runtime, const FieldLayout* field, PositionReader* reader) {
  return reader->Read(*field, [&](BitReader& in) { return TakeSet<Set>(runtime, *field, in); });
}

inline Object& ReadList(Runtime& runtime, const FieldLayout* field, PositionReader* reader) {
  if (field->has_unbounded_ints()) return TakeIntList(runtime, *field, reader->varying);
  return reader->Read(*field,
                      [&](BitReader& in) -> Object& { return TakeList(runtime, *field, in); });
}

inline Word ReadValue(Runtime& runtime, const FieldLayout* field, PositionReader* reader) {
  return TakeValue(runtime, *field, reader->varying);
}

// Sets the words at `fixed` to the turn and, unless `from` is null, that position's fields.
inline void StartFixed(PositionWriter* writer, uint64_t* fixed, const uint64_t* from,
                       int64_t fixed_bits, int64_t turn) {
  const size_t words = WordsFor(fixed_bits);
  if (from == nullptr) {
    __builtin_memset(fixed, 0, 8 * words);
  } else {
    CopyWords({from, words}, fixed);
  }
  fixed[words - 1] &= LowBits((fixed_bits - 1) % 64 + 1);
  fixed[0] = (fixed[0] & ~uint64_t{1}) | turn;
  new (writer) PositionWriter{fixed, {}};
}

// The position goes to the buffer's words from `start` on, where the fixed ones may be already.
inline void StartVarying(PositionWriter* writer, WordBuffer* out, int64_t start,
                         int64_t fixed_bits) {
  const size_t whole = fixed_bits / 64;
  const size_t used = fixed_bits % 64;
  if (whole > 0) __builtin_memmove(out->words(start + whole) + start, writer->fixed, 8 * whole);
  writer->varying = {out, start + whole, used == 0 ? 0 : writer->fixed[whole], used};
}

// Gives the index after its last word.
inline int64_t FinishPosition(const PositionWriter* writer) {
  return Signed(writer->varying.Finish());
}

template <typename Int>
void WriteInt(Runtime& runtime, const FieldLayout* field, PositionWriter* writer, Int number) {
  writer->Write(*field, [&](auto& out) { PutInt(runtime, *field, number, out); });
}

template <typename Set>
void WriteSet(Runtime& runtime, const FieldLayout* field, PositionWriter* writer, Set set) {
  writer->Write(*field, [&](auto& out) { PutSet(runtime, *field, set, out); });
}

inline void WriteList(Runtime& runtime, const FieldLayout* field, PositionWriter* writer,
                      const Object& list) {
  if (field->has_unbounded_ints()) {
    PutIntList(runtime, *field, list, writer->varying);
  } else {
    writer->Write(*field, [&](auto& out) { PutList(runtime, *field, list, out); });
  }
}

inline void WriteValue(Runtime& runtime, const FieldLayout* field, PositionWriter* writer,
                       Word value) {
  PutValue(runtime, *field, value, writer->varying);
}

// The rest work on a list without unpacking it. REQUIRES: HasSmallItems, and an index in range.
// Items that fit one word together are reached by a shift, so that they can stay in a register.

inline int64_t PackedLength(const FieldLayout* field, const uint64_t* fixed) {
  BitReader in = {fixed, field->offset};
  return Signed(TakeLength(*field, in));
}

inline int64_t BitsAt(const uint64_t* fixed, int64_t offset, int64_t count) {
  return Signed(BitReader{fixed, static_cast<size_t>(offset)}.Take(count));
}

inline Word PackedItem(const FieldLayout* field, const uint64_t* fixed, int64_t index) {
  const FieldLayout& item = field->item();
  const size_t all = field->most_items * item.bits;
  const size_t start = field->offset + field->length_bits;
  if (all <= 64) return SmallItem(item, BitReader{fixed, start}.Take(all) >> index * item.bits);
  return SmallItem(item, BitReader{fixed, start + index * item.bits}.Take(item.bits));
}

inline void ReplacePackedItem(const FieldLayout* field, const PositionWriter* writer, int64_t index,
                              Word number) {
  const FieldLayout& item = field->item();
  const size_t all = field->most_items * item.bits;
  const size_t start = field->offset + field->length_bits;
  const size_t shift = index * item.bits;
  const uint64_t offset = OffsetOf(item, number);
  if (all > 64) {
    BitReplacer{writer->fixed, start + shift}.Put(offset, item.bits);
    return;
  }
  const uint64_t others =
      BitReader{writer->fixed, start}.Take(all) & ~(LowBits(item.bits) << shift);
  BitReplacer{writer->fixed, start}.Put(others | offset << shift, all);
}

}  // namespace zermelo::rules
