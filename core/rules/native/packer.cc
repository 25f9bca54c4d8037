#include "core/rules/native/packer.h"

#include <algorithm>

#include "core/rules/runtime/hot/pack_fields.h"

namespace zermelo::rules {
namespace {

Primitive ByKind(const FieldLayout& field, Primitive for_int, Primitive for_set, Primitive for_list,
                 Primitive for_value) {
  if (field.is_value()) return for_value;
  if (field.is_int()) return for_int;
  return field.is_set() ? for_set : for_list;
}

// A bool is packed as 0 or 1, which its Word is not.
Value Held(const FieldLayout& field, const Value& value, Writer& out) {
  return field.is_bool ? Value{Form::kTruth, out.As(Form::kTruth, value)} : value;
}

Value ReserveBytes(size_t bytes, Writer& out) {
  return {Form::kAddress, out.Reserve(fmt::format("[{} x i64]", bytes / 8))};
}

}  // namespace

Packer::Packer(const Layout& layout, Constants& constants, Writer& out)
    : layout_(layout),
      constants_(constants),
      out_(out),
      from_(ReserveBytes(8 * layout.fixed_words(), out)),
      to_(ReserveBytes(8 * layout.fixed_words(), out)),
      writer_(ReserveBytes(sizeof(PositionWriter), out)) {}

size_t Packer::Weight(const Layout& layout) {
  size_t weight = 4;
  for (size_t i = 0; i < layout.field_count(); ++i) {
    const FieldLayout& field = layout.field(i);
    weight += field.is_fixed() ? 1 : 6;
    if (field.is_int() || field.is_set() || field.is_value()) continue;
    weight += 4 + (field.is_fixed() ? std::min(field.most_items, kShortSequence) / 4 : 0);
  }
  return weight;
}

std::vector<Value> Packer::Unpack(const std::vector<bool>& wanted) {
  using enum Primitive;
  for (size_t i = 0; i < layout_.field_count(); ++i) {
    if (layout_.field(i).is_usual)
      out_.Require(out_.Call(kHasUsualHeader, {LayoutOf(i), {Form::kAddress, "%position"}}).text);
  }
  out_.Do("call void @llvm.memcpy(ptr align 8 {}, ptr align 8 %position, i64 {}, i1 false)",
          from_.text, 8 * layout_.fixed_words());
  const Value reader = ReserveBytes(sizeof(PositionReader), out_);
  out_.Call(kStartReading,
            {reader, from_, {Form::kAddress, "%position"}, Value::Number(layout_.fixed_bits())});
  std::vector<Value> values(layout_.field_count());
  size_t end = values.size();
  while (end > 0 && !wanted[end - 1]) --end;
  for (size_t i = 0; i < end; ++i) {
    const FieldLayout& field = layout_.field(i);
    if (!wanted[i] && field.is_fixed()) continue;
    values[i] = Held(
        field,
        out_.Call(ByKind(field, kReadInt, kReadSet, kReadList, kReadValue), {LayoutOf(i), reader}),
        out_);
  }
  values.push_back({Form::kNumber, "%turn"});
  return values;
}

Value Packer::PackFixed(std::span<const NextField> fields, const Value& turn) {
  out_.Call(Primitive::kStartFixed,
            {writer_, to_, from_, Value::Number(layout_.fixed_bits()), turn});
  for (size_t i = 0; i < fields.size(); ++i) {
    if (layout_.field(i).is_fixed() && fields[i].value) Write(i, fields[i]);
  }
  return to_;
}

Value Packer::PackRest(std::span<const NextField> fields, const Value& start) {
  out_.Call(Primitive::kStartVarying, {writer_, out_.Call(Primitive::kTargetBuffer, {}), start,
                                       Value::Number(layout_.fixed_bits())});
  for (size_t i = 0; i < fields.size(); ++i) {
    if (!layout_.field(i).is_fixed()) Write(i, fields[i]);
  }
  return out_.Call(Primitive::kFinishPosition, {writer_});
}

void Packer::Write(size_t field, const NextField& next) {
  using enum Primitive;
  if (next.index) {
    out_.Call(kReplacePackedItem, {LayoutOf(field), writer_, *next.index, *next.value});
  } else if (next.value->form == Form::kAddress) {
    out_.Call(kWriteShort, {LayoutOf(field), writer_, *next.value});
  } else {
    out_.Call(ByKind(layout_.field(field), kWriteInt, kWriteSet, kWriteList, kWriteValue),
              {LayoutOf(field), writer_, Held(layout_.field(field), *next.value, out_)});
  }
}

Value Packer::Admit(const Layout& layout, size_t field, const Value& value, Constants& constants,
                    Writer& out) {
  using enum Primitive;
  if (layout.field(field).is_bool) return value;
  return out.Call(ByKind(layout.field(field), kCoerceToFieldInt, kCoerceToFieldSet,
                         kCoerceToFieldList, kCoerceToFieldValue),
                  {constants.Of(layout, field), value});
}

bool Packer::IsPackedList(size_t field) const {
  return field < layout_.field_count() && HasSmallItems(layout_.field(field));
}

bool Packer::ReadsPacked(size_t field) const {
  constexpr size_t kMostShiftedBits = 128;
  return IsPackedList(field) && layout_.field(field).bits <= kMostShiftedBits;
}

Value Packer::Length(size_t field) {
  return out_.Call(Primitive::kPackedLength, {LayoutOf(field), from_});
}

void Packer::ReadShort(size_t field, const Value& list) {
  out_.Call(Primitive::kReadShort, {LayoutOf(field), list, from_});
}

Value Packer::Items(size_t field, size_t first, size_t count) {
  const FieldLayout& list = layout_.field(field);
  const size_t bits = list.item().bits;
  return out_.Call(Primitive::kBitsAt,
                   {from_, Value::Number(list.offset + list.length_bits + first * bits),
                    Value::Number(count * bits)});
}

Value Packer::Rank(size_t field, const Value& code) {
  return out_.Call(Primitive::kRankOfCharacter, {LayoutOf(field), code});
}

Value Packer::Item(size_t field, const Value& index) {
  return out_.Call(Primitive::kPackedItem, {LayoutOf(field), from_, index});
}

}  // namespace zermelo::rules
