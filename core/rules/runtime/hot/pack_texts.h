// The usual case of a board that is a short string, on its packed bits. It must agree with
// coding/field_pattern.h, to which every other case goes.

#pragma once

#include "core/rules/runtime/hot/pack_fields.h"

namespace zermelo::rules {

// The bits of a field whose style is the usual one, and which has no more than a word of them.
// Otherwise `count` is 0.
struct PackedText {
  uint64_t bits;
  size_t count;
};

// The slow ways.
Word TakeText(Runtime& runtime, const FieldLayout& field, BitReader& in, PackedText& packed);
void PutSplice(Runtime& runtime, const FieldLayout& field, const Object& whole, Word stop,
               const Object& piece, Word start, BitAppender& out);

// These two REQUIRE: FieldLayout::text.width > 0.

inline Object& ReadText(Runtime& runtime, const FieldLayout* field, PositionReader* reader,
                        PackedText* packed) {
  constexpr size_t kHeaderBits = 3;
  const size_t length = field->text.length;
  const size_t width = field->text.width;
  BitReader in = reader->varying;
  if (in.Take(2) != 0b11 || in.Take(1) != 1) [[unlikely]] {
    BitReader from = reader->varying;
    PackedText found = {};
    const Word text = TakeText(runtime, *field, from, found);
    reader->varying.at = from.at;
    *packed = found;
    return ObjectOf(text);
  }
  const uint64_t ranks = in.Take(length * width);
  reader->varying.at = in.at;
  *packed = {ranks << kHeaderBits | LowBits(kHeaderBits), kHeaderBits + length * width};
  Object& text = runtime.heap.New(Object::Kind::kText, length);
  text.access = Object::Access::kReadOnly;
  for (size_t i = 0; i < length; ++i) {
    text.items[i] = field->text.codes[ranks >> i * width & LowBits(width)];
  }
  return text;
}

// Writes whole[:stop] + piece + whole[start:], where `whole` was read with `packed`.
inline void WriteSplice(Runtime& runtime, const FieldLayout* field, PositionWriter* writer,
                        const PackedText* packed, const Object& whole, Word stop,
                        const Object& piece, Word start) {
  const size_t width = field->text.width;
  bool fits = packed->count > 0 && IsImmediate(stop) && stop / 2 < whole.size &&
              start == stop + 2 * Word{piece.size} && start / 2 <= whole.size;
  uint64_t bits = packed->bits;
  size_t at = packed->count - (whole.size - stop / 2) * width;
  for (size_t i = 0; fits && i < piece.size; ++i, at += width) {
    uint64_t rank = LowBits(width) + 1;
    for (uint64_t other = 0; other <= LowBits(width); ++other) {
      rank = field->text.codes[other] == piece.items[i] ? other : rank;
    }
    fits = rank <= LowBits(width);
    bits = (bits & ~(LowBits(width) << at)) | rank << at;
  }
  if (fits) [[likely]] {
    writer->varying.Put(bits, packed->count);
    return;
  }
  BitAppender out = writer->varying;
  PutSplice(runtime, *field, whole, stop, piece, start, out);
  writer->varying = out;
}

}  // namespace zermelo::rules
