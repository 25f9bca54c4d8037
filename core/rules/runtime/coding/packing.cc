// Packing as the interpreter does it, and the rare cases of hot/pack_*.h.

#include <fmt/core.h>

#include "core/base/text.h"
#include "core/rules/runtime/coding/bounds.h"
#include "core/rules/runtime/coding/layout.h"
#include "core/rules/runtime/coding/value_coding.h"
#include "core/rules/runtime/containers/sets.h"
#include "core/rules/runtime/hot/dynamic.h"
#include "core/rules/runtime/hot/pack_fields.h"
#include "core/rules/runtime/numbers/integers.h"
#include "core/rules/runtime/objects.h"
#include "core/rules/runtime/text/strings.h"

namespace zermelo::rules {
namespace {

std::string NameOfField(const FieldLayout& layout) { return Quote(layout.bounds->field->name); }

void WriteField(Runtime& runtime, const FieldLayout& field, PositionWriter& writer, Word value) {
  if (field.is_int()) {
    WriteInt(runtime, &field, &writer, value);
  } else if (field.is_set()) {
    WriteSet(runtime, &field, &writer, value);
  } else if (field.is_value()) {
    WriteValue(runtime, &field, &writer, value);
  } else {
    WriteList(runtime, &field, &writer, ObjectOf(value));
  }
}

Word ReadField(Runtime& runtime, const FieldLayout& field, PositionReader& reader) {
  if (field.is_int())
    return reader.Read(field, [&](BitReader& in) { return TakeIntOrBool(runtime, field, in); });
  if (field.is_value()) return ReadValue(runtime, &field, &reader);
  if (field.is_set()) return ReadSet<Word>(runtime, &field, &reader);
  return WordOf(ReadList(runtime, &field, &reader));
}

// Gives the part of the value that is not of the shape, or kUnset.
Word MisshapenPart(Word value, const Shape& shape) {
  const bool is_bool = HasTag(value, Tag::kBool);
  switch (shape.kind) {
    case Kind::kInt:
    case Kind::kBool:
    case Kind::kIntOrBool:
      if (is_bool ? shape.kind == Kind::kInt : shape.kind == Kind::kBool) return value;
      return is_bool || IsInt(value) ? kUnset : value;
    case Kind::kText:
      return IsText(value) ? kUnset : value;
    case Kind::kSet:
      if (!IsSet(value)) return value;
      break;
    case Kind::kList:
      if (!IsListOrTuple(value) || ObjectOf(value).subclass != Class::kObject) return value;
      break;
    default:
      return kUnset;
  }
  const Members items(value);
  const Shape item_shape = shape.items.empty() ? Shape{Kind::kInt} : shape.items[0];
  for (const Word item : items.span()) {
    if (const Word part = MisshapenPart(item, item_shape); part != kUnset) return part;
  }
  return kUnset;
}

}  // namespace

WordBuffer::WordBuffer(Array<uint64_t>& storage)
    : storage_(&storage), words_(storage.begin()), capacity_(storage.capacity()) {}

void WordBuffer::Grow(size_t size) {
  storage_->budget().Poll();
  storage_->MakeRoom(size + size / 4 - storage_->size());
  *this = WordBuffer(*storage_);
}

void FailBounds(const FieldLayout& layout, Word number) {
  if (number == kNone)
    throw Fault(fmt::format("the field {} cannot hold None", NameOfField(layout)));
  throw Fault(fmt::format("the field {} cannot hold {}, which is outside range({}, {})",
                          NameOfField(layout), Brief(ToInteger(number)), Brief(layout.bounds->low),
                          Brief(layout.bounds->high)));
}

void CheckBounds(const FieldLayout& layout, Word number) {
  if (number == kNone) FailBounds(layout, number);
  const Integer value = ToInteger(number);
  if (value < layout.bounds->low || value >= layout.bounds->high) FailBounds(layout, number);
}

void FailLength(const FieldLayout& layout, size_t length) {
  throw Fault(fmt::format("the field {} holds at most {} items, but is given {}",
                          NameOfField(layout), layout.most_items, length));
}

const Object& ToWideOffset(Runtime& runtime, const FieldLayout& layout, Word number) {
  CheckBounds(layout, number);
  const Mpz offset(Subtract(runtime, number, FromInteger(runtime.heap, layout.bounds->low)));
  const Object& limbs = runtime.heap.New(Object::Kind::kBigInt, WordsFor(layout.bits));
  for (uint32_t i = 0; i < limbs.size; ++i) limbs.items[i] = mpz_getlimbn(offset.get(), i);
  return limbs;
}

Word FromWideOffset(Runtime& runtime, const FieldLayout& layout, const Object& limbs) {
  __mpz_struct offset{};
  return Add(runtime, FromMpz(runtime.heap, mpz_roinit_n(&offset, limbs.items, limbs.size)),
             FromInteger(runtime.heap, layout.bounds->low));
}

Word CoerceToFieldValue(Runtime& runtime, const FieldLayout& field, Word value) {
  const Field& declared = *field.bounds->field;
  if (declared.range)
    CheckNestedBounds(runtime, declared.name, runtime.globals[*declared.range], value);
  return value;
}

void PutValue(Runtime& runtime, const FieldLayout& field, Word value, BitAppender& out) {
  CoerceToFieldValue(runtime, field, value);
  const std::optional<FieldPattern>& pattern = runtime.layout->pattern(field.index);
  if (pattern && pattern->Put(runtime, value, out)) return;
  const Field& declared = *field.bounds->field;
  EncodeField(runtime, declared.name, value, runtime.globals[declared.start], out);
}

Word TakeValue(Runtime& runtime, const FieldLayout& field, BitReader& in) {
  const std::optional<FieldPattern>& pattern = runtime.layout->pattern(field.index);
  const Word value = pattern ? pattern->Take(runtime, in) : kUnset;
  return value == kUnset ? Decode(runtime, in) : value;
}

void PutIntList(Runtime& runtime, const FieldLayout& field, const Object& list, BitAppender& out) {
  CheckLength(field, list.size);
  const std::optional<FieldPattern>& pattern = runtime.layout->pattern(field.index);
  if (!pattern || !pattern->Put(runtime, WordOf(list), out)) PutList(runtime, field, list, out);
}

Object& TakeIntList(Runtime& runtime, const FieldLayout& field, BitReader& in) {
  const std::optional<FieldPattern>& pattern = runtime.layout->pattern(field.index);
  const Word list = pattern ? pattern->Take(runtime, in) : kUnset;
  return list == kUnset ? TakeList(runtime, field, in) : ObjectOf(list);
}

void Layout::Unpack(PositionView position, Runtime& runtime, Word* state) const {
  if (keeps_usual_shapes()) NoteShapes(position);
  PositionReader reader{};
  StartReading(&reader, position.data(), position.data(), Signed(fixed_bits_));
  for (size_t i = 0; i < field_count(); ++i) state[i] = ReadField(runtime, field(i), reader);
  state[field_count()] = Small(TurnOf(position));
}

void Layout::Pack(const Word* values, int turn, Runtime& runtime, Array<uint64_t>& out,
                  PositionView from, const Word* kept) const {
  const size_t start = out.size();
  WordBuffer buffer(out);
  PositionWriter writer{};
  StartFixed(&writer, buffer.words(start + fixed_words()) + start, from.data(), Signed(fixed_bits_),
             turn);
  for (size_t i = 0; i < field_count(); ++i) {
    if (field(i).is_fixed() && values[i] != kUnset)
      WriteField(runtime, field(i), writer, values[i]);
  }
  if (!varies_) {
    out.SetSize(start + fixed_words());
    return;
  }
  StartVarying(&writer, &buffer, Signed(start), Signed(fixed_bits_));
  for (size_t i = 0; i < field_count(); ++i) {
    if (!field(i).is_fixed())
      WriteField(runtime, field(i), writer, values[i] == kUnset ? kept[i] : values[i]);
  }
  out.SetSize(FinishPosition(&writer));
}

Word ConvertForField(Runtime& runtime, const Field& field, Word value) {
  if (field.is_general) return value;
  const auto convert = [&](Datum::Kind kind, Word item) {
    if (kind == Datum::Kind::kInt && IsInt(item)) return item;
    if (kind == Datum::Kind::kText && IsText(item)) return item;
    if (kind == Datum::Kind::kBool && HasTag(item, Tag::kBool)) return item;
    const std::string what = "the field " + Quote(field.name);
    if (kind == Datum::Kind::kText) return ExpectText(runtime, item, what);
    const Word number = ExpectInt(runtime, item, what);
    return kind == Datum::Kind::kBool ? Bool(number != 0) : number;
  };
  if (field.type.kind == Datum::Kind::kSet) {
    return IsSmallSet(value)
               ? value
               : ToIntSet(runtime, value,
                          FromUtf8(runtime.heap, "each member of the field " + Quote(field.name)));
  }
  if (!field.type.is_list()) return convert(field.type.kind, value);
  const Object& list = ListOfItems(runtime, value);
  for (Word& item : list.span()) item = convert(field.type.leaf(), item);
  return WordOf(list);
}

void CheckShapeOfField(const Runtime& runtime, const Field& field, Word value) {
  const Word part = MisshapenPart(value, field.shape);
  if (part == kUnset) return;
  throw Fault(fmt::format(
      "the field {} cannot hold this {}, since the rules never put one there; put one in its "
      "start value",
      Quote(field.name), TypeName(runtime, part)));
}

Word Store(Runtime& runtime, Word value, Word field) {
  if (runtime.layout == nullptr)
    throw Fault("State is used before it is defined; move the class up");
  const FieldLayout& layout = runtime.layout->field(SmallValue(field));
  value = ConvertForField(runtime, *layout.bounds->field, value);
  if (layout.is_int()) return CoerceToFieldInt(runtime, layout, value);
  if (layout.is_value()) return CoerceToFieldValue(runtime, layout, value);
  if (layout.is_set()) return CoerceToFieldSet(runtime, layout, value);
  return WordOf(CoerceToFieldList(runtime, layout, ObjectOf(value)));
}

}  // namespace zermelo::rules
