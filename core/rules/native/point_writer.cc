#include "core/rules/native/point_writer.h"

#include <algorithm>
#include <cstddef>

#include "core/rules/runtime/hot/ints.h"

namespace zermelo::rules {
namespace {

Value TruthOf(bool truth) { return {Form::kTruth, truth ? "true" : "false"}; }

}  // namespace

PointWriter::PointWriter(const ArraySpec& spec, Writer& out, bool is_in_box)
    : spec_(spec), box_(spec.form.box), out_(out), is_in_box_(is_in_box) {}

std::vector<Value> PointWriter::Unpack(const std::vector<bool>& wanted) {
  std::vector<Value> values(spec_.coding.fields.size());
  for (size_t i = 0; i < values.size(); ++i) {
    const FieldCoordinates& field = spec_.coding.fields[i];
    if (!wanted[i]) continue;
    if (IsList(i)) {
      values[i] =
          out_.Call(Primitive::kListOfCoordinates,
                    {AddressOf("%position", field.first_axis), Length(i), TruthOf(field.is_mask),
                     TruthOf(field.is_bool), TruthOf(field.is_tuple)});
      continue;
    }
    if (field.kind == FieldCoordinates::Kind::kDerived) {
      values[i] = {Form::kNumber, Derive("%position")};
      continue;
    }
    const std::string value = Load("%position", field.first_axis);
    if (field.is_mask) {
      const std::string members = out_.Let("shl nuw i64 {}, {}", value, 2 + field.least);
      values[i] = {Form::kWord, out_.Let("or i64 {}, {}", members, kEmptySet)};
    } else if (field.is_bool) {
      values[i] = {Form::kTruth, out_.Let("icmp ne i64 {}, 0", value)};
    } else {
      values[i] = {Form::kNumber, value};
    }
  }
  values.push_back({Form::kNumber, "%turn"});
  return values;
}

// Gives ArrayMove::changed.
uint64_t PointWriter::SetTarget(std::span<const NextField> fields, const Value& turn) {
  target_ = out_.Reserve(fmt::format("[{} x i64]", box_.count));
  out_.Do("store i64 {}, ptr {}", turn.text, target_);
  uint64_t changed = 0;
  for (size_t i = 0; i < fields.size(); ++i) {
    const FieldCoordinates& field = spec_.coding.fields[i];
    for (size_t axis = field.first_axis; axis < field.first_axis + field.axes(); ++axis) {
      const std::string kept = Load("%position", axis);
      out_.Do("store i64 {}, ptr {}", kept, AddressOf(target_, axis).text);
      if (fields[i].value) changed |= uint64_t{1} << axis;
    }
    if (fields[i].value && field.kind != FieldCoordinates::Kind::kDerived) Store(field, fields[i]);
  }
  for (size_t i = 0; i < fields.size(); ++i) {
    if (spec_.coding.fields[i].kind != FieldCoordinates::Kind::kDerived) continue;
    const std::optional<Value>& given = fields[i].value;
    const std::string value = given ? out_.As(Form::kNumber, *given) : Derive("%position");
    out_.Require(out_.Let("icmp eq i64 {}, {}", value, Derive(target_)));
  }
  return changed;
}

// The digits that may change are first taken out of the index, which is the same for every move.
PointWriter::Target PointWriter::Locate(std::span<const NextField> fields, const Value& turn,
                                        bool is_move) {
  const uint64_t changed = SetTarget(fields, turn);
  std::string base = "%index";
  std::string digits = "0";
  std::string is_outside = "false";
  bool keeps_digits = false;
  for (size_t i = box_.has_turn() ? 0 : 1; i < box_.count; ++i) {
    if (i != kTurnAxis && (changed >> i & 1) == 0) {
      keeps_digits = true;
      continue;
    }
    const Axis& axis = box_.axes[i];
    const std::string from = Digit("%position", i);
    const std::string to = Digit(target_, i);
    const std::string fits =
        is_move && spec_.form.is_monotone != 0
            ? out_.Let("icmp ule i64 {}, {}", to, from)
            : out_.Let("icmp ult i64 {}, {}", to, NumberOf(i, offsetof(Axis, size), axis.size));
    if (is_move && spec_.form.ends_outside != 0 && spec_.coding.ranges[i].is_free()) {
      is_outside = out_.Let("select i1 {}, i1 {}, i1 true", fits, is_outside);
    } else {
      out_.Require(fits);
    }
    const bool is_last = i == spec_.form.inner && !box_.has_turn();
    const std::string stride = is_last ? "1" : NumberOf(i, offsetof(Axis, stride), axis.stride);
    base = out_.Let("sub i64 {}, {}", base, out_.Let("mul i64 {}, {}", from, stride));
    digits = out_.Let("add i64 {}, {}", digits, out_.Let("mul i64 {}, {}", to, stride));
  }
  return {target_, keeps_digits ? out_.Let("add i64 {}, {}", base, digits) : digits, changed,
          is_outside};
}

void PointWriter::RequireExact(const Target& target) {
  for (size_t axis = kTurnAxis + 1; axis < box_.count; ++axis) {
    const std::string value = out_.Let("load i64, ptr {}", AddressOf(target.address, axis).text);
    out_.Require(out_.Let("icmp ult i64 {}, {}",
                          out_.Let("add i64 {}, {}", value, kFarthestCoordinate),
                          2 * kFarthestCoordinate));
  }
}

// Fails if the field could not hold it.
std::string PointWriter::Derive(const std::string& point) {
  const PointCoding& coding = spec_.coding;
  std::string total = std::to_string(coding.derived.constant);
  for (const AffineSum::Term& term : coding.derived.terms) {
    std::string factor = Load(point, term.axis);
    if (term.bits != 0) {
      factor = out_.Let("call i64 @llvm.ctpop.i64(i64 {})",
                        out_.Let("and i64 {}, {}", factor, term.bits));
    }
    total = out_.Let("add i64 {}, {}", total, out_.Let("mul i64 {}, {}", factor, term.weight));
  }
  out_.Require(out_.Let("icmp ule i64 {}, {}",
                        out_.Let("sub i64 {}, {}", total, coding.least_derived),
                        coding.greatest_derived - coding.least_derived));
  return total;
}

// It is at least the axis's size if the coordinate is outside it.
std::string PointWriter::Digit(const std::string& point, size_t axis) {
  const Axis& along = box_.axes[axis];
  const std::string low = NumberOf(axis, offsetof(Axis, low), along.low);
  std::string offset = out_.Let("sub i64 {}, {}", Load(point, axis), low);
  if (along.is_reversed == 0) return offset;
  const std::string size = NumberOf(axis, offsetof(Axis, size), along.size);
  return out_.Let("sub i64 {}, {}", out_.Let("sub i64 {}, 1", size), offset);
}

void PointWriter::Store(const FieldCoordinates& field, const NextField& next) {
  const Value at = AddressOf(target_, field.first_axis);
  const Value is_mask = TruthOf(field.is_mask);
  const Value is_bool = TruthOf(field.is_bool);
  if (next.index) {
    out_.Call(Primitive::kSetCoordinateOfItem, {at, *next.index, *next.value, is_mask, is_bool});
  } else if (next.value->form == Form::kAddress) {
    for (size_t i = 0; i < field.length; ++i) {
      const Value item = out_.LoadItem(*next.value, Value::Number(i), Form::kWord);
      out_.Call(Primitive::kSetCoordinateOfItem, {at, Value::Number(i), item, is_mask, is_bool});
    }
  } else if (field.kind == FieldCoordinates::Kind::kList) {
    if (field.is_general) {
      out_.Require(
          out_.Call(Primitive::kIsSequenceOfKind, {*next.value, TruthOf(field.is_tuple)}).text);
    }
    out_.Call(Primitive::kSetCoordinatesOfList,
              {at, Value::Number(field.length), *next.value, is_mask, is_bool});
  } else if (field.is_mask) {
    const std::string set = out_.As(Form::kWord, *next.value);
    const std::string below = out_.Let("and i64 {}, {}", set, LowBits(2 + field.least));
    out_.Require(out_.Let("icmp eq i64 {}, {}", below, kEmptySet));
    out_.Do("store i64 {}, ptr {}", out_.Let("lshr i64 {}, {}", set, 2 + field.least), at.text);
  } else {
    const Value value =
        field.is_bool ? Value{Form::kTruth, out_.As(Form::kTruth, *next.value)} : *next.value;
    out_.Do("store i64 {}, ptr {}", out_.As(Form::kNumber, value), at.text);
  }
}

void PointWriter::Decode() {
  for (size_t i = 0; i < box_.count; ++i) {
    const Axis& axis = box_.axes[i];
    const auto number = [&](size_t offset, uint64_t constant) {
      return i == kTurnAxis && !box_.has_turn() ? std::to_string(constant)
                                                : NumberOf(i, offset, constant);
    };
    const std::string stride = number(offsetof(Axis, stride), axis.stride);
    const std::string size = number(offsetof(Axis, size), axis.size);
    const std::string low = number(offsetof(Axis, low), axis.low);
    std::string digit = out_.Let("urem i64 {}, {}", out_.Let("udiv i64 %index, {}", stride), size);
    if (axis.is_reversed != 0)
      digit = out_.Let("sub i64 {}, {}", out_.Let("sub i64 {}, 1", size), digit);
    const std::string value = out_.Let("add nsw i64 {}, {}", low, digit);
    out_.Do("store i64 {}, ptr {}", value, AddressOf("%position", i).text);
  }
  out_.Do("ret void");
}

bool PointWriter::IsList(size_t field) const {
  return field < spec_.coding.fields.size() &&
         spec_.coding.fields[field].kind == FieldCoordinates::Kind::kList;
}

Value PointWriter::Item(size_t field, const Value& index) {
  const FieldCoordinates& list = spec_.coding.fields[field];
  return out_.Call(Primitive::kItemOfCoordinates, {AddressOf("%position", list.first_axis), index,
                                                   TruthOf(list.is_mask), TruthOf(list.is_bool)});
}

Value PointWriter::Items(size_t field, size_t first, size_t count) {
  const std::string mask = Load("%position", spec_.coding.fields[field].first_axis);
  return {Form::kNumber,
          out_.Let("and i64 {}, {}", out_.Let("lshr i64 {}, {}", mask, first), LowBits(count))};
}

Value PointWriter::AddressOf(const std::string& point, size_t axis) {
  return {Form::kAddress, out_.Let("getelementptr inbounds i64, ptr {}, i64 {}", point, axis)};
}

// LLVM is told the range of the position's own coordinates, which spares checks for overflow.
std::string PointWriter::Load(const std::string& point, size_t axis) {
  std::string value = out_.Let("load i64, ptr {}", AddressOf(point, axis).text);
  if (point == target_ || axis == kTurnAxis || !is_in_box_) return value;
  const int64_t low = spec_.is_shared ? -kFarthestCoordinate : box_.axes[axis].low;
  const uint64_t size = spec_.is_shared ? 2 * kFarthestCoordinate : box_.axes[axis].size;
  const std::string offset = out_.Let("sub i64 {}, {}", value, low);
  out_.Do("call void @llvm.assume(i1 {})", out_.Let("icmp ult i64 {}, {}", offset, size));
  return value;
}

// The member of an Axis that is at this offset.
std::string PointWriter::NumberOf(size_t axis, size_t offset, uint64_t constant) {
  if (!spec_.is_shared) return std::to_string(Signed(constant));
  static_assert(offsetof(ArrayForm, box) == 0 && offsetof(Box, axes) == 0);
  const Value form = out_.Call(Primitive::kFormAddress, {});
  return out_.Let(
      "load i64, ptr {}, !invariant.load !{{}}",
      out_.Let("getelementptr i8, ptr {}, i64 {}", form.text, axis * sizeof(Axis) + offset));
}

}  // namespace zermelo::rules
