// Lets native code treat a board without bounds as one with them. See Layout::with_usual_shapes.

#include <algorithm>
#include <array>
#include <utility>

#include "core/rules/runtime/coding/layout.h"
#include "core/rules/runtime/hot/pack_fields.h"

namespace zermelo::rules {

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
  FieldLayout item = {
      .bounds = declared.bounds, .encoding = FieldLayout::Encoding::kSmallInt, .is_bounded = true};
  if (patterns_[index]) {
    const Shape& shape = source.shape;
    const bool holds_ints =
        !source.is_general ||
        (shape.kind == Kind::kList && !shape.optional && shape.items[0].kind == Kind::kInt &&
         !shape.items[0].optional && (!source.range || runtime.globals[*source.range] == kNone));
    item.bits = holds_ints ? patterns_[index]->usual_item_bits() : 0;
    item.greatest = LowBits(item.bits);
    if (is_text) {
      if (item.greatest >= item.codes.size()) return {};
      for (size_t rank = 0; rank <= LowBits(item.bits); ++rank)
        item.codes[rank] = static_cast<uint32_t>(patterns_[index]->CodeOfRank(rank));
      item.greatest = std::ranges::max(item.codes) / 2;
      list.is_text = item.is_text = true;
    }
    list.length_bits = FieldPattern::kUsualHeaderBits;
    list.usual_header = LowBits(list.length_bits);
  } else if (declared.encoding == FieldLayout::Encoding::kList) {
    item = declared.item();
    std::array<uint64_t, 2> header{};
    BitReplacer out = {header.data(), 0};
    PutAnyInt(runtime, Small(Signed(list.most_items)), out);
    list.length_bits = out.at;
    list.usual_header = header[0];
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
