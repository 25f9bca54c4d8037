// Lists, tuples and ranges, and what strings share with them.

#pragma once

#include <cstddef>
#include <cstdint>

#include "core/rules/runtime/hot/compare.h"

namespace zermelo::rules {

[[noreturn, gnu::cold]] void FailIndex(Word index, Word length);
[[noreturn, gnu::cold]] void FailReadOnly(const Object& sequence);
[[noreturn, gnu::cold]] void FailUnpacking(int64_t size, int64_t names);
[[noreturn, gnu::cold]] void FailZeroStep();
[[noreturn, gnu::cold]] void FailTopLevelVariable();
void SortAnything(Runtime& runtime, const Object& list, bool reverse);

// Longer work than this polls the budget.
inline constexpr size_t kShortSequence = 64;

inline int64_t Length(const Object& sequence) { return sequence.size; }

inline Word* ItemsAddress(const Object& sequence) { return sequence.items; }

// Of an object that has never grown, whose items follow its header. LLVM can see through this.
inline Word* MembersAddress(Object& object) { return reinterpret_cast<Word*>(&object + 1); }

// An object of this ObjectForm, with `size` items for the caller to fill in.
inline Object& NewSequence(Runtime& runtime, int64_t form, int64_t size) {
  constexpr uint8_t kFirstCapacityLog2 = 4;
  // An empty list is about to be filled.
  const bool is_roomy = form == int64_t{ObjectForm(Object::Kind::kList)} && size == 0;
  Object& object = runtime.heap.New(static_cast<Object::Kind>(form & 0xff), size,
                                    is_roomy ? 1 << kFirstCapacityLog2 : size);
  object.subclass = static_cast<Class>(form >> 8);
  if (is_roomy) object.capacity_log2 = kFirstCapacityLog2;
  return object;
}

template <typename Int>
[[noreturn]] void FailIndexOf(Int index, Int length) {
  if constexpr (kIsWord<Int>) FailIndex(index, length);
  BailOut(Bail::kUnusual);
}

// The offset that Python means by `index`.
template <typename Int>
int64_t ResolveIndex(Int index, int64_t length) {
  auto offset = static_cast<uint64_t>(ToNumber(index));
  const auto end = static_cast<uint64_t>(length);
  if (offset >= end) [[unlikely]] {
    offset += end;
    if (offset >= end) FailIndexOf(index, FromNumber<Int>(length));
  }
  return static_cast<int64_t>(offset);
}

template <typename Int>
Word& ItemAt(const Object& sequence, Int index) {
  return sequence.items[ResolveIndex(index, sequence.size)];
}

inline void RequireWritable(const Object& list) {
  if (list.kind != Object::Kind::kList || list.access != Object::Access::kWritable) [[unlikely]] {
    FailReadOnly(list);
  }
}

inline Word Append(Runtime& runtime, Object& list, Word item) {
  RequireWritable(list);
  if (list.size == list.capacity()) [[unlikely]] {
    runtime.heap.Reserve(list, list.size + 1);
  }
  list.items[list.size++] = item;
  return kNone;
}

template <typename Int>
Word SetItem(Object& list, Int index, Word item) {
  RequireWritable(list);
  ItemAt(list, index) = item;
  return kNone;
}

// A cell holds a variable that functions share.
inline Word SetCell(Object& cell, Word value) {
  if (cell.access != Object::Access::kWritable) [[unlikely]] {
    FailTopLevelVariable();
  }
  *MembersAddress(cell) = value;
  return kNone;
}

inline Object& CopyItems(Runtime& runtime, const Object& sequence, int64_t kind) {
  return runtime.heap.Copy(static_cast<Object::Kind>(kind), sequence.span());
}

template <typename Int>
Object& Put(Runtime& runtime, const Object& sequence, Int index, Word item) {
  Object& copy = runtime.heap.Copy(Object::Kind::kList, sequence.span());
  ItemAt(copy, index) = item;
  return copy;
}

// Whether it is a plain tuple, or else a plain list.
inline bool IsSequenceOfKind(const Object& sequence, bool is_tuple) {
  return sequence.kind == (is_tuple ? Object::Kind::kTuple : Object::Kind::kList) &&
         sequence.subclass == Class::kObject;
}

inline Object& Concat(Runtime& runtime, const Object& a, const Object& b) {
  Object& both = runtime.heap.New(a.kind, size_t{a.size} + b.size);
  CopyWords(a.span(), both.items);
  CopyWords(b.span(), both.items + a.size);
  return both;
}

inline Object& Slice(Runtime& runtime, const Object& whole, Word start, Word stop, Word step) {
  if (step == 0) FailZeroStep();
  const int64_t size = whole.size;
  const int64_t stride = step == kNone ? 1 : Saturate(step);
  const int64_t lowest = stride > 0 ? 0 : -1;
  const auto resolve = [&](Word end, bool is_low) {
    if (end == kNone) return is_low ? lowest : lowest + size;
    const int64_t at = Saturate(end) + (IsNegative(end) ? size : 0);
    if (at < lowest) return lowest;
    return at > lowest + size ? lowest + size : at;
  };
  const int64_t first = resolve(start, stride > 0);
  const int64_t sign = stride > 0 ? 1 : -1;
  const int64_t reach = (resolve(stop, stride < 0) - first) * sign;
  const int64_t count = reach <= 0 ? 0 : (reach - 1) / (stride * sign) + 1;
  if (stride == 1) return runtime.heap.Copy(whole.kind, whole.span().subspan(first, count));
  Object& part = runtime.heap.New(whole.kind, count);
  for (int64_t i = 0; i < count; ++i) part.items[i] = whole.items[first + i * stride];
  return part;
}

// whole[:stop] + piece + whole[start:]
ZERMELO_ONLY_READS Object& Splice(Runtime& runtime, const Object& whole, Word stop,
                                  const Object& piece, Word start);

// A few immediates get an insertion sort that takes no branch on an item's value.
inline Object& Sort(Runtime& runtime, Object& list, Word reverse) {
  constexpr size_t kMostInserted = 16;
  const bool is_falling = IsTrue(runtime, reverse);
  const std::span<Word> items = list.span();
  for (size_t sorted = 0; sorted < items.size(); ++sorted) {
    int64_t held = Signed(items[sorted]);
    if (items.size() > kMostInserted || !IsImmediate(held)) [[unlikely]] {
      SortAnything(runtime, list, is_falling);
      break;
    }
    for (size_t at = sorted; at > 0; --at) {
      const int64_t other = Signed(items[at - 1]);
      const int64_t low = held < other ? held : other;
      const int64_t high = held < other ? other : held;
      items[at] = is_falling ? low : high;
      held = is_falling ? high : low;
    }
    items[0] = held;
  }
  return list;
}

ZERMELO_ONLY_READS int64_t FindAnything(Runtime& runtime, const Object& sequence, Word item);
ZERMELO_ONLY_READS int64_t CountAnything(Runtime& runtime, const Object& sequence, Word item);

// These two are for items that are ints or None. In a short sequence Find does not stop early,
// which would be hard to predict.
inline int64_t Find(Runtime& runtime, const Object& sequence, Word item) {
  if (sequence.size > kShortSequence || !IsImmediate(item))
    return FindAnything(runtime, sequence, item);
  int64_t found = -1;
  for (int64_t i = sequence.size; i-- > 0;) found = sequence.items[i] == item ? i : found;
  return found;
}

// As Find, but it only says whether. Native code compares four items at a time, which the
// interpreter has no instruction for.
inline bool Has(Runtime& runtime, const Object& sequence, Word item) {
#ifdef ZERMELO_BITCODE
  constexpr size_t kLanes = 4;
  using Lanes = Word __attribute__((vector_size(kLanes * sizeof(Word))));
  if (const size_t size = sequence.size;
      size >= kLanes && size <= kLanes * kShortSequence && IsImmediate(item)) {
    Lanes lanes = {};
    __builtin_memcpy(&lanes, sequence.items + size - kLanes, sizeof lanes);
    auto found = lanes == item;
    for (size_t at = 0; at + kLanes < size; at += kLanes) {
      __builtin_memcpy(&lanes, sequence.items + at, sizeof lanes);
      found |= lanes == item;
    }
    return __builtin_reduce_or(found) != 0;
  }
#endif
  return Find(runtime, sequence, item) >= 0;
}

inline int64_t Count(Runtime& runtime, const Object& sequence, Word item) {
  if (sequence.size > kShortSequence || !IsImmediate(item))
    return CountAnything(runtime, sequence, item);
  int64_t count = 0;
  for (const Word other : sequence.span()) count += other == item ? 1 : 0;
  return count;
}

inline Word Unpack(const Object& sequence, int64_t least, Word most) {
  if (Length(sequence) < least) FailUnpacking(sequence.size, least);
  if (most != kNone && Length(sequence) > SmallValue(most))
    FailUnpacking(sequence.size, SmallValue(most));
  return kNone;
}

template <typename Int>
Int RangeLength(Runtime& runtime, Int start, Int stop, Int step) {
  const Int negated = Divide(runtime, Subtract(runtime, start, stop), step);
  return IsNegative(negated) ? Subtract<Int>(runtime, 0, negated) : 0;
}

template <typename Int>
bool RangeContains(Runtime& runtime, Int start, Int stop, Int step, Int n) {
  const bool is_between = IsNegative(step) ? IntLess(stop, n) && !IntLess(start, n)
                                           : IntLess(n, stop) && !IntLess(n, start);
  return is_between &&
         (step == FromNumber<Int>(1) || Modulo(runtime, Subtract(runtime, n, start), step) == 0);
}

template <typename Int>
Int RangeItem(Runtime& runtime, Int start, Int stop, Int step, Int index) {
  const Int length = RangeLength(runtime, start, stop, step);
  const Int steps = IsNegative(index) ? Add(runtime, index, length) : index;
  if (IsNegative(steps) || !IntLess(steps, length)) FailIndexOf(index, length);
  return Add(runtime, start, Multiply(runtime, steps, step));
}

}  // namespace zermelo::rules
