#include "core/rules/native/widths.h"

#include "core/rules/runtime/hot/pack_collections.h"

namespace zermelo::rules {
namespace {

constexpr size_t kMostIntBits = 128;
constexpr size_t kMostSetBits = 512;

size_t Doubled(size_t bits, size_t most) { return bits < most ? 2 * bits : Widths::kAny; }

bool HoldsInts(size_t bits, const FieldBounds& bounds) {
  const Integer end(mpz_class(1) << (bits - 1));
  return bounds.low >= -end && bounds.high <= end;
}

bool HoldsSets(size_t bits, const FieldBounds& bounds) {
  return bounds.low >= 0 && bounds.high <= (bits == 64 ? kSmallSetEnd : static_cast<int64_t>(bits));
}

}  // namespace

Widths Widths::For(const Layout& layout) {
  Widths widths;
  for (size_t i = 0; i < layout.field_count(); ++i) {
    const FieldLayout& field = layout.field(i);
    if (HasSmallItems(field)) widths.lists = Lists::kUsual;
    if (!layout.nested(i).back().is_bounded) continue;
    while (field.is_int() && widths.int_bits != kAny &&
           !HoldsInts(widths.int_bits, *field.bounds)) {
      widths.int_bits = Doubled(widths.int_bits, kMostIntBits);
    }
    while (field.is_set() && widths.set_bits != kAny &&
           !HoldsSets(widths.set_bits, *field.bounds)) {
      widths.set_bits = Doubled(widths.set_bits, kMostSetBits);
    }
  }
  if (layout.keeps_usual_shapes()) widths.lists = Lists::kUsualShapes;
  return widths;
}

Widths Widths::After(Bail bail) const {
  constexpr size_t kRoomySetBits = 256;
  Widths wider = *this;
  if (bail == Bail::kUnusual) wider.lists = Lists::kAny;
  if (bail == Bail::kLongInt) wider.int_bits = Doubled(int_bits, kMostIntBits);
  if (bail == Bail::kLargeSet && set_bits != kAny) {
    wider.set_bits = set_bits < kRoomySetBits ? kRoomySetBits : kAny;
  }
  return wider;
}

}  // namespace zermelo::rules
