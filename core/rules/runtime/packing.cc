// Packs and unpacks positions, as drawn in layout.h.

#include <fmt/core.h>

#include <bit>

#include "core/base/text.h"
#include "core/rules/runtime/bits.h"
#include "core/rules/runtime/integers.h"
#include "core/rules/runtime/layout.h"
#include "core/rules/runtime/sets.h"

namespace zermelo::rules {
namespace {

constexpr size_t kHeaderSize = 7;
constexpr uint64_t kBigMark = 64;

// The distance from the lower bound, which is at least small_count unless all is small and well.
uint64_t SmallOffset(const FieldLayout& layout, Word number) {
  if (!IsImmediate(number)) return ~uint64_t{0};
  return static_cast<uint64_t>(SmallValue(number)) - layout.low.small();
}

void CheckUnusualItem(const FieldLayout& layout, Word number) {
  if (number == kNone) {
    throw Fault(fmt::format("the field {} cannot hold None", Quote(layout.field->name)));
  }
  if (!layout.is_bounded) return;
  if (const Integer value = ToInteger(number); value < layout.low || value >= layout.high) {
    throw Fault(fmt::format("the field {} cannot hold {}, which is outside range({}, {})",
                            Quote(layout.field->name), Brief(value), Brief(layout.low),
                            Brief(layout.high)));
  }
}

// The int or item as the field holds it.
Word Admit(const FieldLayout& layout, Word number) {
  if (SmallOffset(layout, number) < layout.small_count) return number;
  if (layout.is_bool && number != kNone) return Bool(true);
  if (layout.is_bounded || number == kNone) CheckUnusualItem(layout, number);
  return number;
}

void CheckLength(const FieldLayout& layout, size_t length) {
  if (!layout.most_items || length <= *layout.most_items) return;
  throw Fault(fmt::format("the field {} holds at most {} items, but is given {}",
                          Quote(layout.field->name), *layout.most_items, length));
}

void PutUnbounded(Word number, BitWriter& out) {
  if (IsImmediate(number)) {
    const uint64_t zigzag = number ^ static_cast<uint64_t>(Signed(number) >> 63);
    const size_t length = std::bit_width(zigzag);
    out.Put(length, kHeaderSize);
    if (length > 1) out.Put(zigzag & LowBits(length - 1), length - 1);
    return;
  }
  const Object& big = ObjectOf(number);
  out.Put(kBigMark, kHeaderSize);
  out.Put(big.size * 2 + (big.negative ? 1 : 0), 32);
  for (const Word limb : big.span()) out.Put(limb, 64);
}

Word TakeUnbounded(BitReader& in, Heap& heap) {
  const uint64_t length = in.Take(kHeaderSize);
  if (length == 0) return 0;
  if (length != kBigMark) {
    const uint64_t zigzag = uint64_t{1} << (length - 1) | in.Take(length - 1);
    return (zigzag & 1) == 0 ? zigzag : ~zigzag;
  }
  const uint64_t header = in.Take(32);
  Object& big = heap.New(Object::Kind::kBigInt, header / 2);
  big.negative = header % 2 == 1;
  for (Word& limb : big.span()) limb = in.Take(64);
  return WordOf(big);
}

void PutWide(const FieldLayout& layout, Word number, Runtime& runtime, BitWriter& out) {
  const Mpz offset(Subtract(runtime, number, FromInteger(runtime.heap, layout.low)));
  for (size_t done = 0; done < *layout.item_bits; done += 64) {
    out.Put(mpz_getlimbn(offset.get(), Signed(done / 64)),
            std::min<size_t>(*layout.item_bits - done, 64));
  }
}

Word TakeWide(const FieldLayout& layout, BitReader& in, Runtime& runtime) {
  const size_t limbs = *layout.item_bits / 64 + 1;
  mp_limb_t* limb = mpz_limbs_write(runtime.scratch.get_mpz_t(), Signed(limbs));
  for (size_t i = 0; i < limbs; ++i) limb[i] = in.Take(i + 1 < limbs ? 64 : *layout.item_bits % 64);
  mpz_limbs_finish(runtime.scratch.get_mpz_t(), Signed(limbs));
  const Word offset = FromMpz(runtime.heap, runtime.scratch.get_mpz_t());
  return Add(runtime, offset, FromInteger(runtime.heap, layout.low));
}

inline void PutItem(const FieldLayout& layout, Word number, Runtime& runtime, BitWriter& out) {
  number = Admit(layout, number);
  if (layout.small_count != 0) {
    out.Put(SmallOffset(layout, number), *layout.item_bits);
  } else if (layout.item_bits) {
    PutWide(layout, number, runtime, out);
  } else {
    runtime.budget.Poll();  // A list may hold the same huge int millions of times.
    PutUnbounded(number, out);
  }
}

inline Word TakeItem(const FieldLayout& layout, BitReader& in, Runtime& runtime) {
  if (layout.small_count != 0)
    return Small(Signed(in.Take(*layout.item_bits)) + layout.low.small());
  return layout.item_bits ? TakeWide(layout, in, runtime) : TakeUnbounded(in, runtime.heap);
}

// Whether every value of a fixed set is an immediate.
bool IsSmallSet(const FieldLayout& layout) {
  return layout.small_count != 0 && layout.low.small() >= 0 && layout.high.small() <= kSmallSetEnd;
}

void PutFixedSet(const FieldLayout& layout, Word set, BitWriter& out) {
  if (IsSmallSet(layout) && IsImmediate(set)) {
    const uint64_t bits = set >> (layout.low.small() + 1) & LowBits(*layout.bits);
    if (bits << (layout.low.small() + 1) == set) {
      out.Put(bits, *layout.bits);
      return;
    }
  }
  const size_t start = out.at();
  const Members members(set);
  for (const Word member : members.span()) {
    out.PutZerosUpTo(start + SmallOffset(layout, Admit(layout, member)));
    out.Put(1, 1);
  }
  out.PutZerosUpTo(start + *layout.bits);
}

Word TakeFixedSet(const FieldLayout& layout, BitReader& in, Heap& heap) {
  if (IsSmallSet(layout)) return in.Take(*layout.bits) << (layout.low.small() + 1);
  Object& set = heap.New(Object::Kind::kSet, *layout.bits);
  set.size = 0;
  for (size_t done = 0; done < *layout.bits; done += 64) {
    for (uint64_t bits = in.Take(std::min<size_t>(*layout.bits - done, 64)); bits != 0;
         bits &= bits - 1) {
      set.items[set.size++] = Small(layout.low.small() + Signed(done) + std::countr_zero(bits));
    }
  }
  return FinishSet(set);
}

void PutCollection(const FieldLayout& layout, Word value, Runtime& runtime, BitWriter& out) {
  if (layout.kind == Kind::kSet && layout.bits) {
    PutFixedSet(layout, value, out);
    return;
  }
  const size_t start = out.at();
  const Members items(value);
  CheckLength(layout, items.span().size());
  if (layout.bits) {
    out.Put(items.span().size(), std::bit_width(*layout.most_items));
  } else {
    PutUnbounded(Small(Signed(items.span().size())), out);
  }
  for (const Word item : items.span()) PutItem(layout, item, runtime, out);
  if (layout.bits) out.PutZerosUpTo(start + *layout.bits);
}

Word TakeCollection(const FieldLayout& layout, BitReader& in, Runtime& runtime) {
  const bool is_set = layout.kind == Kind::kSet;
  if (is_set && layout.bits) return TakeFixedSet(layout, in, runtime.heap);
  const size_t length = layout.bits ? in.Take(std::bit_width(*layout.most_items))
                                    : SmallValue(TakeUnbounded(in, runtime.heap));
  Object& items = runtime.heap.New(is_set ? Object::Kind::kSet : Object::Kind::kList, length);
  items.access = Object::Access::kReadOnly;
  for (Word& item : items.span()) item = TakeItem(layout, in, runtime);
  return is_set ? FinishSet(items) : WordOf(items);
}

inline void PutField(const FieldLayout& layout, Word value, Runtime& runtime, BitWriter& out) {
  if (layout.kind == Kind::kInt) {
    PutItem(layout, value, runtime, out);
  } else {
    PutCollection(layout, value, runtime, out);
  }
}

}  // namespace

void Layout::Unpack(PositionView position, Runtime& runtime, Word* state) const {
  BitReader fixed(position, 1);
  BitReader varying(position, fixed_bits_);
  for (const FieldLayout& layout : fields_) {
    BitReader& in = layout.bits ? fixed : varying;
    if (layout.kind == Kind::kInt) {
      *state++ = TakeItem(layout, in, runtime);
    } else {
      *state++ = TakeCollection(layout, in, runtime);
    }
    if (layout.bits) fixed = BitReader(position, layout.offset + *layout.bits);
  }
  *state = Small(TurnOf(position));
}

void Layout::Pack(const Word* values, int turn, Runtime& runtime, Array<uint64_t>& out,
                  PositionView from, const Word* kept) const {
  const size_t first = out.size();
  for (size_t i = 0; i < fixed_words(); ++i) out.push_back(from.empty() ? 0 : from[i]);
  out.back() &= LowBits((fixed_bits_ - 1) % 64 + 1);
  out[first] = (out[first] & ~uint64_t{1}) | turn;
  BitWriter varying(out, first * 64 + fixed_bits_);
  for (size_t i = 0; i < fields_.size(); ++i) {
    const FieldLayout& layout = fields_[i];
    if (!layout.bits) {
      PutField(layout, values[i] == kUnset ? kept[i] : values[i], runtime, varying);
    } else if (values[i] != kUnset) {
      BitWriter fixed(out, first * 64 + layout.offset);
      PutField(layout, values[i], runtime, fixed);
    }
  }
}

Word Store(Runtime& runtime, Word value, Word field) {
  if (runtime.layout == nullptr)
    throw Fault("State is used before it is defined; move the class up");
  const FieldLayout& layout = runtime.layout->fields()[SmallValue(field)];
  if (layout.kind == Kind::kInt) return Admit(layout, value);
  const Members items(value);
  CheckLength(layout, items.span().size());
  if (layout.kind == Kind::kSet) {
    for (const Word member : items.span()) Admit(layout, member);
    return value;
  }
  const Word copy = runtime.heap.Copy(Object::Kind::kList, items.span());
  ObjectOf(copy).access = Object::Access::kReadOnly;
  for (Word& item : ItemsOf(copy)) item = Admit(layout, item);
  return copy;
}

}  // namespace zermelo::rules
