// Checks, packs and unpacks the sets and lists of a position, as pack_ints.h does its ints.

#pragma once

#include "core/rules/runtime/hot/pack_ints.h"
#include "core/rules/runtime/hot/sequences.h"
#include "core/rules/runtime/hot/sets.h"

namespace zermelo::rules {

[[noreturn, gnu::cold]] void FailLength(const FieldLayout& layout, size_t length);

inline constexpr size_t kMaskWidthBits = 6;

inline void CheckLength(const FieldLayout& layout, size_t length) {
  if (length > layout.most_items) [[unlikely]] {
    FailLength(layout, length);
  }
}

// Of a kFixedList.
inline size_t TakeLength(const FieldLayout& layout, BitReader& in) {
  const size_t length = in.Take(layout.length_bits);
  return layout.is_usual ? layout.most_items : length;
}
template <typename Writer>
void PutLength(const FieldLayout& layout, size_t length, Writer& out) {
  BailUnless(!layout.is_usual || length == layout.most_items);
  out.Put(layout.is_usual ? layout.usual_header : length, layout.length_bits);
}

// REQUIRES: the field is_usual, and so are those before it in this position.
inline bool HasUsualHeader(const FieldLayout* field, const uint64_t* position) {
  return BitReader{position, field->offset}.Take(field->length_bits) == field->usual_header;
}

// Whether the layout is a kMask whose members all fit a mask of this type.
template <typename Set>
bool HoldsMembers(const FieldLayout& layout) {
  return layout.encoding == FieldLayout::Encoding::kMask && layout.bits > 0 &&
         layout.item().least >= 0 && layout.item().greatest < kMaskEnd<Set>;
}

// If it is a mask within the layout's bounds, sets `packed` to the layout's bits for it.
template <typename Set>
bool PackMask(const FieldLayout& layout, Set set, Set& packed) {
  if (!HoldsMembers<Set>(layout)) return false;
  const auto shift = static_cast<size_t>(layout.item().least) + kMaskShift<Set>;
  packed = set >> shift & ~Set{0} >> (8 * sizeof(Set) - layout.bits);
  const bool fits = (packed << shift | kEmptyMask<Set>) == set;
  if constexpr (!kIsWord<Set>) BailUnless(fits);
  return fits;
}

template <typename Set>
Set CoerceToFieldSet(Runtime& runtime, const FieldLayout& layout, Set set) {
  if (Set packed = 0; !PackMask(layout, set, packed) && layout.item().is_bounded) {
    ForEachMember(set, [&](Word member) { CoerceToFieldInt(runtime, layout.item(), member); });
  }
  return set;
}

// A read-only copy.
inline Object& CoerceToFieldList(Runtime& runtime, const FieldLayout& layout, const Object& items) {
  CheckLength(layout, items.size);
  Object& copy = runtime.heap.New(Object::Kind::kList, items.size);
  copy.access = Object::Access::kReadOnly;
  for (size_t i = 0; i < items.size; ++i)
    copy.items[i] = CoerceToFieldInt(runtime, layout.item(), items.items[i]);
  return copy;
}

template <typename Writer>
void PutZeros(size_t count, Writer& out) {
  for (size_t done = 0; done < count; done += 64) out.Put(0, BitsInWord(count, done));
}

template <typename Set, typename Writer>
void PutSet(Runtime& runtime, const FieldLayout& layout, Set set, Writer& out) {
  if (layout.has_unbounded_ints()) {
    if constexpr (kIsWord<Set>) {
      if (!IsSmallSet(set)) set = FinishSet(ObjectOf(set));
    }
    if (IsMask(set) && set >> kMaskShift<Set> >> kSmallSetEnd == 0) [[likely]] {
      const auto mask = static_cast<uint64_t>(set >> kMaskShift<Set>);
      const auto width = static_cast<size_t>(64 - std::countl_zero(mask));
      out.Put(width << 1 | 1, 1 + kMaskWidthBits);
      out.Put(mask, width);
      return;
    }
    out.Put(0, 1);
  }
  if (layout.encoding == FieldLayout::Encoding::kSet) {
    PutAnyInt(runtime, Small(SetSize(set)), out);
    ForEachMember(set, [&](Word member) { PutInt(runtime, layout.item(), member, out); });
  } else if (Set packed = 0; PackMask(layout, set, packed)) {
#pragma GCC unroll 8
    for (size_t done = 0; done < 8 * sizeof(Set); done += 64) {
      if (done < layout.bits)
        out.Put(static_cast<uint64_t>(packed >> done), BitsInWord(layout.bits, done));
    }
  } else {
    size_t done = 0;
    ForEachMember(set, [&](Word member) {
      if (layout.bits == 0) FailBounds(layout.item(), member);
      const uint64_t offset = OffsetOf(layout.item(), member);
      PutZeros(offset - done, out);
      out.Put(1, 1);
      done = offset + 1;
    });
    PutZeros(layout.bits - done, out);
  }
}

// The length that a kSet or a kList starts with, and the items after it.
inline Object& TakeCountedItems(Runtime& runtime, const FieldLayout& layout, Object::Kind kind,
                                BitReader& in) {
  Object& items = runtime.heap.New(kind, SmallValue(TakeImmediate(in, in.Take(kIntHeaderBits))));
  items.access = Object::Access::kReadOnly;
  for (Word& item : items.span()) item = TakeIntOrBool(runtime, layout.item(), in);
  return items;
}

template <typename Set>
Set TakeSet(Runtime& runtime, const FieldLayout& layout, BitReader& in) {
  if (layout.has_unbounded_ints() && in.Take(1) == 1) {
    return Set{in.Take(in.Take(kMaskWidthBits))} << kMaskShift<Set> | kEmptyMask<Set>;
  }
  if (layout.encoding == FieldLayout::Encoding::kSet) {
    const Object& members = TakeCountedItems(runtime, layout, Object::Kind::kSet, in);
    if constexpr (kIsWord<Set>) return FinishSet(members);
    return ToSet<Set>(runtime, members);
  }
  const auto least = static_cast<int64_t>(layout.item().least);
  if (HoldsMembers<Set>(layout)) {
    Set packed = 0;
#pragma GCC unroll 8
    for (size_t done = 0; done < 8 * sizeof(Set); done += 64) {
      if (done < layout.bits) packed |= Set{in.Take(BitsInWord(layout.bits, done))} << done;
    }
    return packed << (least + kMaskShift<Set>) | kEmptyMask<Set>;
  }
  Object& members = runtime.heap.New(Object::Kind::kSet, 0, layout.bits);
  members.access = Object::Access::kReadOnly;
  for (size_t done = 0; done < layout.bits; done += 64) {
    for (uint64_t bits = in.Take(BitsInWord(layout.bits, done)); bits != 0; bits &= bits - 1) {
      members.items[members.size++] = Small(least + Signed(done) + std::countr_zero(bits));
    }
  }
  return UnboxSet<Set>(runtime, FinishSet(members));
}

// Whether the layout is a kFixedList whose items can be worked on a word at a time.
inline bool HasSmallItems(const FieldLayout& layout) {
  return layout.encoding == FieldLayout::Encoding::kFixedList &&
         layout.item().encoding == FieldLayout::Encoding::kSmallInt && layout.item().bits > 0;
}

// Of a character among a string's `codes`, or -1.
inline int64_t RankOfCharacter(const FieldLayout* field, Word code) {
  const FieldLayout& item = field->item();
  int64_t rank = -1;
  for (size_t other = 0; other <= LowBits(item.bits); ++other)
    rank = item.codes[other] == code ? Signed(other) : rank;
  return rank;
}

// The bits of an item of such a list.
inline uint64_t SmallItemBits(const FieldLayout& layout, Word item) {
  if (!layout.is_text) return OffsetOf(layout.item(), item);
  const int64_t rank = RankOfCharacter(&layout, item);
  BailUnless(rank >= 0);
  return rank;
}

// Calls `visit(first, count)` for each run of such items that fits one word.
template <typename Visitor>
void ForEachRun(const FieldLayout& layout, Visitor visit) {
  const size_t per_word = 64 / layout.item().bits;
  for (size_t first = 0; first < layout.most_items; first += per_word) {
    visit(first, layout.most_items - first < per_word ? layout.most_items - first : per_word);
  }
}

template <typename Writer>
void PutList(Runtime& runtime, const FieldLayout& layout, const Object& list, Writer& out) {
  const FieldLayout& item = layout.item();
  const std::span<const Word> items = list.span();
  CheckLength(layout, items.size());
  if (layout.encoding == FieldLayout::Encoding::kList) {
    PutAnyInt(runtime, Small(Signed(items.size())), out);
  } else {
    BailUnless(!layout.is_general || IsSequenceOfKind(list, layout.is_tuple));
    PutLength(layout, items.size(), out);
  }
  if (!HasSmallItems(layout)) {
    for (const Word number : items) PutInt(runtime, item, number, out);
    if (layout.is_fixed()) PutZeros((layout.most_items - items.size()) * item.bits, out);
    return;
  }
  ForEachRun(layout, [&](size_t first, size_t count) {
    uint64_t run = 0;
    for (size_t i = 0; i < count && first + i < items.size(); ++i) {
      run |= SmallItemBits(layout, items[first + i]) << i * item.bits;
    }
    out.Put(run, count * item.bits);
  });
}

inline Word SmallItem(const FieldLayout& item, uint64_t bits) {
  if (item.is_bool) return Tagged(Tag::kBool, bits & 1);
  if (item.is_text) return item.codes[bits & LowBits(item.bits)] & ~Word{1};
  return Small(Signed(bits & LowBits(item.bits)) + static_cast<int64_t>(item.least));
}

inline Object& TakeList(Runtime& runtime, const FieldLayout& layout, BitReader& in) {
  if (layout.encoding == FieldLayout::Encoding::kList) {
    return TakeCountedItems(runtime, layout, Object::Kind::kList, in);
  }
  const FieldLayout& item = layout.item();
  const size_t length = TakeLength(layout, in);
  // A short list is unpacked whole, missing items too, so that the loops have constant lengths.
  const bool is_whole = HasSmallItems(layout) && layout.most_items <= kShortSequence;
  Object::Kind kind = layout.is_tuple ? Object::Kind::kTuple : Object::Kind::kList;
  if (layout.is_text) kind = Object::Kind::kText;
  Object& list = runtime.heap.New(kind, length, is_whole ? layout.most_items : length);
  list.access = Object::Access::kReadOnly;
  if (!is_whole && !layout.is_usual) {
    for (Word& number : list.span()) number = TakeIntOrBool(runtime, item, in);
    return list;
  }
  ForEachRun(layout, [&](size_t first, size_t count) {
    const uint64_t run = in.Take(count * item.bits);
    for (size_t i = 0; i < count; ++i)
      list.items[first + i] = SmallItem(item, run >> i * item.bits);
  });
  return list;
}

}  // namespace zermelo::rules
