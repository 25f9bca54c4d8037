// Chooses the encoding of each field.

#include "core/rules/runtime/coding/layout.h"

#include <fmt/core.h>

#include <bit>

#include "core/rules/runtime/numbers/integers.h"

namespace zermelo::rules {
namespace {

using Encoding = FieldLayout::Encoding;

// Past this, a field's worst case is too dear to pay in every position.
constexpr size_t kMostFixedBits = 2048;

size_t BitsOf(const Integer& number) {
  return number == 0 ? 0 : mpz_sizeinbase(number.ToMpz().get_mpz_t(), 2);
}

// REQUIRES: it fits.
__int128_t ToInt128(const Integer& number) {
  const mpz_class whole = number.ToMpz();
  const mpz_class high = whole >> 64;
  const mpz_class low = whole - (high << 64);
  return __int128_t{high.get_si()} << 64 | low.get_ui();
}

bool IsImmediateNumber(const Integer& number) {
  return number.is_small() && FitsSmall(number.small());
}

FieldLayout BoundedInt(const FieldBounds& bounds) {
  FieldLayout layout = {.bounds = &bounds, .encoding = Encoding::kWideInt, .is_bounded = true};
  if (bounds.high <= bounds.low) return layout;
  layout.bits = BitsOf(bounds.high - bounds.low - 1);
  if (layout.bits > kMostFixedBits) layout.encoding = Encoding::kAnyInt;
  if (BitsOf(bounds.low) < 128 && BitsOf(bounds.high - 1) < 128) {
    layout.least = ToInt128(bounds.low);
    layout.greatest = ToInt128(bounds.high - 1);
  }
  if (IsImmediateNumber(bounds.low) && IsImmediateNumber(bounds.high)) {
    layout.encoding = Encoding::kSmallInt;
  }
  return layout;
}

// Of the field, or of its items. Sets `bounds`.
FieldLayout IntLayout(const Field& field, bool is_bool, std::span<const Word> globals,
                      FieldBounds& bounds) {
  if (field.range) {
    const std::span<const Word> range = ItemsOf(globals[*field.range]);
    if (range[2] != Small(1)) field.place.Fail("a field's range has no step; write range(a, b)");
    bounds.low = ToInteger(range[0]);
    bounds.high = ToInteger(range[1]);
  } else if (is_bool) {
    bounds.high = 2;
  } else {
    return {.bounds = &bounds};
  }
  FieldLayout layout = BoundedInt(bounds);
  layout.is_bool = is_bool;
  return layout;
}

FieldLayout SetLayout(const FieldLayout& item) {
  FieldLayout layout = {.bounds = item.bounds, .encoding = Encoding::kSet};
  const bool is_empty = item.is_bounded && item.bounds->high <= item.bounds->low;
  const auto members = static_cast<size_t>(item.greatest - item.least + 1);
  if (is_empty || (item.encoding == Encoding::kSmallInt && members <= kMostFixedBits)) {
    layout.encoding = Encoding::kMask;
    layout.bits = members;
  }
  return layout;
}

FieldLayout ListLayout(const Field& field, const FieldLayout& item, std::span<const Word> globals) {
  FieldLayout layout = {.bounds = item.bounds, .encoding = Encoding::kList};
  if (!field.most_items) return layout;
  const Word most = globals[*field.most_items];
  if (IsNegative(most)) field.place.Fail("the most items of a list cannot be negative");
  layout.most_items = Saturate(most);
  if (!item.is_fixed() || layout.most_items > kMostFixedBits) return layout;
  layout.length_bits = std::bit_width(layout.most_items);
  layout.bits = layout.length_bits + layout.most_items * item.bits;
  if (layout.bits <= kMostFixedBits) layout.encoding = Encoding::kFixedList;
  return layout;
}

// The layout of a value of this type, and then those of its items.
std::vector<FieldLayout> LayOut(const Field& field, const Shape& type,
                                std::span<const Word> globals, FieldBounds& bounds) {
  if (field.is_general || type.kind == Kind::kText)
    return {{.bounds = &bounds, .encoding = Encoding::kValue}};
  if (type.kind != Kind::kSet && type.kind != Kind::kList) {
    return {IntLayout(field, type.kind == Kind::kBool, globals, bounds)};
  }
  const bool is_set = type.kind == Kind::kSet;
  std::vector<FieldLayout> layouts =
      LayOut(field, is_set ? Shape{Kind::kInt} : type.items[0], globals, bounds);
  layouts.insert(layouts.begin(),
                 is_set ? SetLayout(layouts[0]) : ListLayout(field, layouts[0], globals));
  return layouts;
}

std::string AdviceOnSize(const FieldLayout& layout) {
  if (layout.is_value())
    return "it holds more than numbers; number its values, as a range(n), a set[range(n)] or a "
           "list[range(n), most_items]";
  const FieldLayout& number = layout.is_int() ? layout : layout.item();
  const bool lacks_length = layout.encoding == Encoding::kList && layout.most_items == SIZE_MAX;
  if (number.is_bounded && !lacks_length) {
    return fmt::format("its bounds allow more than {} bits; narrow them", kMostFixedBits);
  }
  if (layout.is_int()) return "it is an unbounded int; declare it as range(n)";
  if (layout.is_set()) return "its members are unbounded; declare it as set[range(n)]";
  return fmt::format("its {} unbounded; declare it as list[{}, most_items]",
                     number.is_bounded ? "length is" : "items are",
                     number.is_bool ? "bool" : "range(n)");
}

}  // namespace

Layout::Layout(std::span<const Field> fields, std::span<const Word> globals) {
  fields_.reserve(fields.size());
  for (const Field& field : fields) {
    FieldBounds& bounds = bounds_.emplace_back(FieldBounds{&field});
    FieldLayout& layout =
        fields_.emplace_back(LayOut(field, ShapeOf(field.type), globals, bounds)).front();
    layout.index = static_cast<uint32_t>(fields_.size() - 1);
    layout.offset = fixed_bits_;
    fixed_bits_ += layout.is_fixed() ? layout.bits : 0;
    varies_ = varies_ || !layout.is_fixed();
  }
}

void Layout::Observe(Runtime& runtime) {
  patterns_.resize(field_count());
  for (size_t i = 0; i < field_count(); ++i) {
    const Word start = runtime.globals[field(i).bounds->field->start];
    if (field(i).is_value()) {
      patterns_[i] = FieldPattern::Of(runtime, start);
    } else if (field(i).has_unbounded_ints() && !field(i).is_set()) {
      patterns_[i] = FieldPattern::OfIntList(runtime, start);
    }
  }
  FindUsualShapes(runtime);
}

Storage Layout::storage() const {
  Storage storage{.fixed_bits = fixed_bits_};
  for (size_t i = 0; i < field_count(); ++i) {
    const FieldLayout& layout = field(i);
    Storage::Field& stored =
        storage.fields.emplace_back(Storage::Field{layout.bounds->field->name});
    if (!layout.is_fixed()) {
      stored.advice = AdviceOnSize(layout);
      continue;
    }
    stored.bits = layout.bits;
    if (layout.bits >= 62) continue;
    if (layout.encoding == Encoding::kMask) stored.values = uint64_t{1} << layout.bits;
    if (layout.encoding == Encoding::kSmallInt) {
      stored.values = static_cast<uint64_t>(layout.greatest - layout.least + 1);
    }
  }
  return storage;
}

}  // namespace zermelo::rules
