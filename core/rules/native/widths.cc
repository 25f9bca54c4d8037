#include "core/rules/native/widths.h"

namespace zermelo::rules {
namespace {

constexpr size_t kMostIntBits = 128;
constexpr size_t kMostSetBits = 512;

size_t Doubled(size_t bits, size_t most) { return bits < most ? 2 * bits : Widths::kAny; }

}  // namespace

Widths Widths::For(const Layout& layout) {
  Widths widths;
  for (const FieldLayout& field : layout.fields()) {
    if (!field.is_bounded) continue;
    while (field.kind == Kind::kInt && widths.int_bits != kAny && !widths.HoldsInts(field)) {
      widths.int_bits = Doubled(widths.int_bits, kMostIntBits);
    }
    while (field.kind == Kind::kSet && widths.set_bits != kAny && !widths.HoldsSets(field)) {
      widths.set_bits = Doubled(widths.set_bits, kMostSetBits);
    }
  }
  return widths;
}

Widths Widths::After(Bail bail) const {
  constexpr size_t kRoomySetBits = 256;
  Widths wider = *this;
  if (bail == Bail::kLongInt) wider.int_bits = Doubled(int_bits, kMostIntBits);
  if (bail == Bail::kLargeSet && set_bits != kAny) {
    wider.set_bits = set_bits < kRoomySetBits ? kRoomySetBits : kAny;
  }
  return wider;
}

bool Widths::HoldsInts(const FieldLayout& field) const {
  if (int_bits == kAny) return false;
  const Integer end(mpz_class(1) << (int_bits - 1));
  return field.low >= -end && field.high <= end;
}

bool Widths::HoldsSets(const FieldLayout& field) const {
  if (set_bits == kAny) return false;
  return field.low >= 0 &&
         field.high <= (set_bits == 64 ? kSmallSetEnd : static_cast<int64_t>(set_bits));
}

}  // namespace zermelo::rules
