#include "core/rules/runtime/layout.h"

#include <fmt/core.h>

#include <bit>

#include "core/rules/runtime/integers.h"

namespace zermelo::rules {
namespace {

// Past this, a field's worst case is too dear to pay in every position.
constexpr size_t kMostFixedBits = 2048;

void SetBounds(FieldLayout& layout, Word low, Word high) {
  layout.is_bounded = true;
  layout.low = ToInteger(low);
  layout.high = ToInteger(high);
  if (layout.high <= layout.low + 1) {
    layout.item_bits = 0;
  } else {
    const Integer largest = layout.high - layout.low - 1;
    const size_t bits = largest.is_small() ? std::bit_width<uint64_t>(largest.small())
                                           : mpz_sizeinbase(largest.big().get_mpz_t(), 2);
    if (bits <= kMostFixedBits) layout.item_bits = bits;
  }
  if (IsImmediate(low | high) && IntLess(low, high)) {
    layout.small_count = SmallValue(high) - SmallValue(low);
  }
}

std::optional<size_t> FixedBits(const FieldLayout& layout) {
  if (!layout.item_bits || layout.kind == Kind::kInt) return layout.item_bits;
  size_t bits = layout.small_count;
  if (layout.kind == Kind::kList) {
    if (!layout.most_items || *layout.most_items > kMostFixedBits) return std::nullopt;
    bits = std::bit_width(*layout.most_items) + *layout.most_items * *layout.item_bits;
  } else if (bits == 0 && layout.low < layout.high) {
    return std::nullopt;
  }
  return bits <= kMostFixedBits ? std::optional(bits) : std::nullopt;
}

FieldLayout LayOut(const Field& field, std::span<const Word> globals) {
  FieldLayout layout{.field = &field, .is_bool = field.type.leaf == Datum::Kind::kBool};
  if (field.type.leaf == Datum::Kind::kSet) layout.kind = Kind::kSet;
  if (field.type.lists > 0) layout.kind = Kind::kList;
  if (layout.is_bool) SetBounds(layout, Small(0), Small(2));
  if (field.range) {
    const std::span<const Word> range = ItemsOf(globals[*field.range]);
    if (range[2] != Small(1)) field.place.Fail("a field's range has no step; write range(a, b)");
    SetBounds(layout, range[0], range[1]);
  }
  if (field.most_items) {
    const Word most = globals[*field.most_items];
    if (IsNegative(most)) field.place.Fail("the most items of a list cannot be negative");
    layout.most_items = Saturate(most);
  }
  layout.bits = FixedBits(layout);
  return layout;
}

std::string Advice(const FieldLayout& layout) {
  const bool lacks_length = layout.kind == Kind::kList && !layout.most_items;
  if (layout.is_bounded && !lacks_length) {
    return fmt::format("its bounds allow more than {} bits; narrow them", kMostFixedBits);
  }
  if (layout.kind == Kind::kInt) return "it is an unbounded int; declare it as range(n)";
  if (layout.kind == Kind::kSet) return "its members are unbounded; declare it as set[range(n)]";
  return fmt::format("its {} unbounded; declare it as list[{}, most_items]",
                     layout.is_bounded ? "length is" : "items are",
                     layout.is_bool ? "bool" : "range(n)");
}

}  // namespace

Layout::Layout(std::span<const Field> fields, std::span<const Word> globals) {
  fields_.reserve(fields.size());
  for (const Field& field : fields) {
    FieldLayout& layout = fields_.emplace_back(LayOut(field, globals));
    layout.offset = fixed_bits_;
    fixed_bits_ += layout.bits.value_or(0);
    varies_ = varies_ || !layout.bits;
  }
}

Storage Layout::storage() const {
  Storage storage{.fixed_bits = fixed_bits_};
  for (const FieldLayout& layout : fields_) {
    Storage::Field& field = storage.fields.emplace_back();
    field = {layout.field->name, layout.bits, layout.bits ? "" : Advice(layout)};
    if (layout.kind == Kind::kList || layout.bits.value_or(64) >= 62) continue;
    if (layout.kind == Kind::kSet) field.values = uint64_t{1} << *layout.bits;
    if (layout.kind == Kind::kInt && layout.small_count > 0) field.values = layout.small_count;
  }
  return storage;
}

}  // namespace zermelo::rules
