// Sets of ints that nothing changes. Each operation is a template on how they are held: see
// kIsWord.
//
// A machine integer is a mask, with a bit for each member. A small set is a mask too, above its
// tag, so both share the code for masks. Any other Word is an Object with the members in
// ascending order.

#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

#include "core/rules/runtime/hot/sequences.h"

namespace zermelo::rules {

// Which members a combination of two sets keeps.
enum class Combination : uint8_t { kUnion, kIntersection, kDifference, kSymmetricDifference };

// These are for Words that are not all masks.
ZERMELO_ONLY_READS Word CombineSets(Runtime& runtime, Combination how, Word a, Word b);
ZERMELO_ONLY_READS Word SortIntoSet(Runtime& runtime, const Object& sequence);
ZERMELO_ONLY_READS Word SumMembers(Runtime& runtime, const Object& set);
ZERMELO_ONLY_READS bool HasMember(const Object& set, Word n);

// A mask holds the members from 0 to below this.
template <typename Set>
inline constexpr uint64_t kMaskEnd = kIsWord<Set> ? kSmallSetEnd : 8 * sizeof(Set);
template <typename Set>
inline constexpr int kMaskShift = kIsWord<Set> ? 2 : 0;
template <typename Set>
inline constexpr Set kEmptyMask = kIsWord<Set> ? kEmptySet : 0;

template <typename Set>
bool IsMask(Set set) {
  if constexpr (kIsWord<Set>) return IsSmallSet(set);
  return true;
}

// The number, or one past any mask's end if it is negative or no immediate.
inline uint64_t AsMember(Word n) { return std::rotr(n, 1); }

template <typename Set>
Set BitOf(uint64_t member) {
  return Set{1} << (member + kMaskShift<Set>) | kEmptyMask<Set>;
}

// Calls `visit(bits, first)` for each 64 bits of a mask, where the lowest stands for `first`.
template <typename Set, typename Visitor>
void ForEachMaskWord(Set mask, Visitor visit) {
#pragma GCC unroll 8
  for (int first = 0; first < 8 * int{sizeof(Set)}; first += 64) {
    visit(static_cast<uint64_t>(mask >> kMaskShift<Set> >> first), first);
  }
}

// The members of a set are gone through by these three, starting from the set and index 0.

template <typename Set>
bool HasNextMember(Set rest, int64_t index) {
  if constexpr (kIsWord<Set>) {
    if (!IsSmallSet(rest)) return index < ObjectOf(rest).size;
  }
  return rest != kEmptyMask<Set>;
}

template <typename Set>
Word NextMember(Set rest, int64_t index) {
  if constexpr (kIsWord<Set>) {
    if (!IsSmallSet(rest)) return ObjectOf(rest).items[index];
    return Small(std::countr_zero(rest >> kMaskShift<Set>));
  } else {
    return Small(__builtin_ctzg(rest));
  }
}

template <typename Set>
Set MembersAfter(Set rest) {
  return IsMask(rest) ? rest & (rest - (Set{1} << kMaskShift<Set>)) : rest;
}

template <typename Set, typename Visitor>
void ForEachMember(Set set, Visitor visit) {
  for (int64_t index = 0; HasNextMember(set, index); set = MembersAfter(set)) {
    visit(NextMember(set, index++));
  }
}

template <typename Set>
int64_t SetSize(Set set) {
  if constexpr (kIsWord<Set>) {
    if (!IsSmallSet(set)) return ObjectOf(set).size;
  }
  int64_t size = 0;
  ForEachMaskWord(set, [&](uint64_t bits, int /*first*/) { size += std::popcount(bits); });
  return size;
}

// Its members, in a new object of this kind.
template <typename Set>
Object& CopyMembers(Runtime& runtime, Set set, int64_t kind) {
  Object& copy = runtime.heap.New(static_cast<Object::Kind>(kind), SetSize(set));
  Word* next = copy.items;
  ForEachMember(set, [&](Word member) { *next++ = member; });
  return copy;
}

// Returns false if they are not all members that a mask can hold.
template <typename Set>
bool MaskOf(const Object& items, Set& mask) {
  Set found = kEmptyMask<Set>;
  for (const Word item : items.span()) {
    if (AsMember(item) >= kMaskEnd<Set>) return false;
    found |= BitOf<Set>(AsMember(item));
  }
  mask = found;
  return true;
}

template <typename Set>
Set ToSet(Runtime& runtime, const Object& sequence) {
  if (sequence.size > kShortSequence) Poll(runtime);
  if (Set mask = 0; MaskOf(sequence, mask)) return mask;
  if constexpr (kIsWord<Set>) return SortIntoSet(runtime, sequence);
  BailOut(Bail::kLargeSet);
}

// The set of a new object's items, which are distinct and ascending.
inline Word FinishSet(const Object& members) {
  Word mask = 0;
  return MaskOf(members, mask) ? mask : WordOf(members);
}

template <typename Set>
Word BoxSet(Runtime& runtime, Set set) {
  if constexpr (kIsWord<Set>) {
    return set;
  } else {
    if (set >> kSmallSetEnd == 0) [[likely]] {
      return static_cast<Word>(set) << kMaskShift<Word> | kEmptySet;
    }
    BailUnless(sizeof(Set) > 8, Bail::kLargeSet);
    Object& members = CopyMembers(runtime, set, static_cast<int64_t>(Object::Kind::kSet));
    members.access = Object::Access::kReadOnly;
    return WordOf(members);
  }
}

template <typename Set>
Set UnboxSet(Runtime& runtime, Word word) {
  if constexpr (kIsWord<Set>) {
    return word;
  } else {
    if (IsSmallSet(word)) [[likely]] {
      return word >> kMaskShift<Word>;
    }
    BailUnless(IsObject(word));
    BailUnless(sizeof(Set) > 8, Bail::kLargeSet);
    return ToSet<Set>(runtime, ObjectOf(word));
  }
}

template <typename Set>
Set SetOf(Runtime& runtime, Word n) {
  if (AsMember(n) < kMaskEnd<Set>) [[likely]] {
    return BitOf<Set>(AsMember(n));
  }
  if constexpr (kIsWord<Set>) return WordOf(runtime.heap.Copy(Object::Kind::kSet, {&n, 1}));
  BailOut(Bail::kLargeSet);
}

// A mask is added up by counting, for each bit of a member, the members that have it.
template <typename Set>
Word SetSum(Runtime& runtime, Set set) {
  if constexpr (kIsWord<Set>) {
    if (!IsSmallSet(set)) return SumMembers(runtime, ObjectOf(set));
  }
  int64_t sum = 0;
  ForEachMaskWord(set, [&](uint64_t bits, int first) {
    sum += int64_t{first} * std::popcount(bits);
#pragma GCC unroll 6
    for (int bit = 0; bit < 6; ++bit) {
      const uint64_t without = ~uint64_t{0} / ((uint64_t{1} << (1 << bit)) + 1);
      sum += int64_t{std::popcount(bits & ~without)} << bit;
    }
  });
  return Small(sum);
}

template <typename Set>
bool SetContains(Set set, Word n) {
  if constexpr (kIsWord<Set>) {
    if (!IsSmallSet(set)) return HasMember(ObjectOf(set), n);
  }
  return AsMember(n) < kMaskEnd<Set> && (set >> (AsMember(n) + kMaskShift<Set>)&1) != 0;
}

template <typename Set>
bool SetEqual(Runtime& runtime, Set a, Set b) {
  if constexpr (kIsWord<Set>) return Equal(runtime, a, b);
  return a == b;
}

// `mask` is the result if both are masks.
template <typename Set>
Set Combine(Runtime& runtime, Combination how, Set a, Set b, Set mask) {
  if constexpr (kIsWord<Set>) {
    if (!IsSmallSet(a & b)) return CombineSets(runtime, how, a, b);
  }
  return mask | kEmptyMask<Set>;
}

template <typename Set>
Set Union(Runtime& runtime, Set a, Set b) {
  return Combine<Set>(runtime, Combination::kUnion, a, b, a | b);
}

template <typename Set>
Set Intersection(Runtime& runtime, Set a, Set b) {
  return Combine<Set>(runtime, Combination::kIntersection, a, b, a & b);
}

template <typename Set>
Set Difference(Runtime& runtime, Set a, Set b) {
  return Combine<Set>(runtime, Combination::kDifference, a, b, a & ~b);
}

template <typename Set>
Set SymmetricDifference(Runtime& runtime, Set a, Set b) {
  return Combine<Set>(runtime, Combination::kSymmetricDifference, a, b, a ^ b);
}

}  // namespace zermelo::rules
