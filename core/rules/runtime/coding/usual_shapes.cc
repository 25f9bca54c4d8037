// Lets native code treat a board without bounds as one with them. See Layout::with_usual_shapes.

#include <algorithm>
#include <utility>

#include "core/rules/runtime/coding/layout.h"
#include "core/rules/runtime/hot/pack_fields.h"

namespace zermelo::rules {
namespace {

// Of a field with a pattern. A character counts as an int.
bool HoldsOnlyInts(const Field& field, const Word* globals) {
  const Shape& shape = field.shape;
  return !field.is_general ||
         (shape.kind == Kind::kList && !shape.optional && shape.items[0].kind == Kind::kInt &&
          !shape.items[0].optional && (!field.range || globals[*field.range] == kNone));
}

// It has no bits if the pattern's items cannot be packed so.
FieldLayout ItemOfPattern(const FieldPattern& pattern, const FieldLayout& field, bool is_text) {
  const size_t bits = pattern.usual_item_bits();
  FieldLayout item = {.greatest = LowBits(bits),
                      .bits = bits,
                      .bounds = field.bounds,
                      .is_text = is_text,
                      .encoding = FieldLayout::Encoding::kSmallInt,
                      .is_bounded = true};
  if (!is_text) return item;
  if (LowBits(bits) >= item.codes.size()) return {};
  for (size_t rank = 0; rank <= LowBits(bits); ++rank)
    item.codes[rank] = static_cast<uint32_t>(pattern.CodeOfRank(rank));
  item.greatest = std::ranges::max(item.codes) / 2;
  return item;
}

}  // namespace

void Layout::FindUsualShapes(Runtime& runtime) {
  std::unique_ptr<Layout> usual(new Layout);
  usual->fields_ = fields_;
  usual->fixed_bits_ = fixed_bits_;
  usual->varies_ = true;
  for (size_t i = 0; i < field_count(); ++i) {
    if (field(i).is_fixed()) continue;
    std::vector<FieldLayout> shape = UsualShapeOf(i, runtime);
    // A position of another shape may end with the word in which the header starts.
    if (shape.empty() || usual->fixed_bits_ % 64 + shape[0].length_bits > 64) break;
    shape[0].offset = std::exchange(usual->fixed_bits_, usual->fixed_bits_ + shape[0].bits);
    usual->fields_[i] = std::move(shape);
  }
  keeps_usual_shapes_ = usual->fixed_bits_ > fixed_bits_;
  usual_ = std::move(usual);
}

// The field's layout and then its items', or nothing.
std::vector<FieldLayout> Layout::UsualShapeOf(size_t index, Runtime& runtime) const {
  constexpr size_t kMostUsualItems = 256;
  const FieldLayout& declared = field(index);
  const Field& source = *declared.bounds->field;
  const Word start = runtime.globals[source.start];
  const bool is_text = declared.is_value() && !source.is_general && IsText(start);
  if ((!IsListOrTuple(start) && !is_text) || ObjectOf(start).size == 0 ||
      ObjectOf(start).size > std::min(kMostUsualItems, declared.most_items)) {
    return {};
  }
  FieldLayout list = {.most_items = ObjectOf(start).size,
                      .bounds = declared.bounds,
                      .index = declared.index,
                      .is_usual = true,
                      .is_general = source.is_general,
                      .is_tuple = source.is_general && Is(start, Object::Kind::kTuple),
                      .encoding = FieldLayout::Encoding::kFixedList};
  FieldLayout item;
  if (patterns_[index] && HoldsOnlyInts(source, runtime.globals)) {
    item = ItemOfPattern(*patterns_[index], declared, is_text);
    list.is_text = is_text;
    list.length_bits = FieldPattern::kUsualHeaderBits;
    list.usual_header = LowBits(list.length_bits);
  } else if (!patterns_[index] && declared.encoding == FieldLayout::Encoding::kList) {
    item = declared.item();
    BitReplacer out = {&list.usual_header, 0};
    PutAnyInt(runtime, Small(Signed(list.most_items)), out);
    list.length_bits = out.at;
  }
  if (item.encoding != FieldLayout::Encoding::kSmallInt || item.bits == 0) return {};
  list.bits = list.length_bits + list.most_items * item.bits;
  return {list, item};
}

void Layout::NoteShapes(PositionView position) const {
  for (const std::vector<FieldLayout>& layouts : usual_->fields_) {
    if (layouts[0].is_usual && !HasUsualHeader(layouts.data(), position.data())) {
      keeps_usual_shapes_.store(false, std::memory_order_relaxed);
      return;
    }
  }
}

}  // namespace zermelo::rules
