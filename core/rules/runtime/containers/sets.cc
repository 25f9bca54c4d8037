// A set that is not a mask is an array in the order of Rank. It is searched by halving, and two are
// combined by merging. Rank may run the rules' code, which may change a set meanwhile: its old
// storage lasts until the routine ends, and a place is checked again before it is written to.

#include "core/rules/runtime/containers/sets.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "core/base/budget.h"
#include "core/rules/limits.h"
#include "core/rules/runtime/containers/compare.h"
#include "core/rules/runtime/containers/iteration.h"
#include "core/rules/runtime/hot/dynamic.h"
#include "core/rules/runtime/numbers/numbers.h"
#include "core/rules/runtime/objects.h"
#include "core/rules/runtime/operators.h"

namespace zermelo::rules {
namespace {

// Where a member is, or would go.
struct MemberPlace {
  size_t at;
  bool is_there;
  size_t block = 0;  // In a kSplitSet.
};

int RankMembers(Runtime& runtime, Word a, Word b) {
  if (!IsImmediate(a | b)) return Rank(runtime, a, b);
  return static_cast<int>(Signed(a) > Signed(b)) - static_cast<int>(Signed(a) < Signed(b));
}

MemberPlace SearchMembers(Runtime& runtime, std::span<const Word> members, Word key) {
  size_t low = 0;
  for (size_t high = members.size(); low < high;) {
    const size_t middle = (low + high) / 2;
    const int order = RankMembers(runtime, members[middle], key);
    if (order == 0) return {middle, true};
    if (order < 0) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return {low, false};
}

// Of a set that is an object. The place is within the set as it is on return, split or not.
MemberPlace LocateMember(Runtime& runtime, Word set, Word key) {
  const auto search = [&](Word members) {
    const MemberPlace place = SearchMembers(runtime, ItemsOf(members), key);
    const size_t size = ObjectOf(Joined(members)).size;
    return place.at < size ? place : MemberPlace{size, false};
  };
  if (!IsSplitSet(set)) return search(set);
  const std::span<const Word> blocks = BlocksOfSet(set);
  size_t low = 0;
  for (size_t high = blocks.size(); high - low > 1;) {
    const size_t middle = (low + high) / 2;
    (RankMembers(runtime, ObjectOf(blocks[middle]).items[0], key) <= 0 ? low : high) = middle;
  }
  const Word block = blocks[low];
  const MemberPlace place = search(block);
  if (IsSplitSet(set) && low < BlocksOfSet(set).size() && BlocksOfSet(set)[low] == block) {
    return {place.at, place.is_there, low};
  }
  return search(Joined(set));
}

// Notes that a kSet's members have moved, from the offset `at` on. Splitting and joining cost as
// much as many long moves, and a loop may join the set after each change. So only one long move in
// many splits it.
void CountMovedMembers(Runtime& runtime, Object& set, size_t at) {
  constexpr uint32_t kMovesPerSplit = 128;
  if (set.size - at > 2 * kMostInSetBlock && ++runtime.long_set_moves % kMovesPerSplit == 0) {
    SplitSet(runtime.heap, set);
  }
}

void EraseMember(Runtime& runtime, Word set, const MemberPlace& place) {
  Object& object = ObjectOf(set);
  if (IsSplitSet(set)) {
    EraseFromSplitSet(object, place.block, place.at);
  } else {
    EraseAt(object, place.at);
    CountMovedMembers(runtime, object, place.at);
  }
}

// Whether it is quicker to look for each member of `few` in `many` than to go through both.
bool IsFarSmallerSet(Word few, Word many) {
  constexpr int64_t kLeastRatio = 32;
  return kLeastRatio * CountMembers(few) < CountMembers(many);
}

// Turns a new object of keys into a set. Of equal keys, the first stays.
Object& SortMembers(Runtime& runtime, Object& keys) {
  SortByRank(runtime, keys.span());
  uint32_t size = 0;
  for (const Word key : keys.span()) {
    if (size == 0 || RankMembers(runtime, keys.items[size - 1], key) != 0) keys.items[size++] = key;
  }
  keys.kind = Object::Kind::kSet;
  keys.size = size;
  return keys;
}

Word FinishReadOnlySet(Object& members) {
  members.access = Object::Access::kReadOnly;
  return FinishSet(members);
}

// Drops the first of `members`, which is below `key`. If they far outnumber the `others` that are
// still to come, it drops all that are below it.
void SkipMembers(Runtime& runtime, std::span<const Word>& members, Word key, size_t others) {
  constexpr size_t kLopsided = 16;
  members = members.subspan(1);
  if (members.size() > kLopsided * others) {
    members = members.subspan(SearchMembers(runtime, members, key).at);
  }
}

Word MergeMembers(Runtime& runtime, Combination how, Word a, Word b, Class subclass) {
  using enum Combination;
  const bool keeps_left = how != kIntersection;
  const bool keeps_both = how == kUnion || how == kIntersection;
  const bool keeps_right = how == kUnion || how == kSymmetricDifference;
  if (how == kIntersection && CountMembers(b) <= CountMembers(a)) std::swap(a, b);
  const Members left(a);
  std::span<const Word> x = left.span();
  if (!keeps_right && IsSplitSet(b) && IsFarSmallerSet(a, b)) {
    Object& kept = ObjectOf(NewObject(runtime, Object::Kind::kSet, x, subclass));
    const auto is_dropped = [&](Word member) { return SetHas(runtime, b, member) != keeps_both; };
    kept.size -= static_cast<uint32_t>(std::ranges::remove_if(kept.span(), is_dropped).size());
    return WordOf(kept);
  }
  const Members right(b);
  std::span<const Word> y = right.span();
  const size_t most =
      keeps_left ? x.size() + (keeps_right ? y.size() : 0) : std::min(x.size(), y.size());
  Object& result = runtime.heap.New(Object::Kind::kSet, 0, std::min(most, kMostItems));
  result.subclass = subclass;
  const auto take = [&](std::span<const Word>& from, size_t count) {
    if (most > kMostItems) CheckItemCount(result.size + count);
    for (const Word member : from.first(count)) result.items[result.size++] = member;
    from = from.subspan(count);
  };
  const auto pass = [&](std::span<const Word>& lower, std::span<const Word> higher, bool keep) {
    keep ? take(lower, 1) : SkipMembers(runtime, lower, higher[0], higher.size());
  };
  while (!x.empty() && !y.empty()) {
    runtime.budget.Poll();
    const int order = RankMembers(runtime, x[0], y[0]);
    if (order < 0) {
      pass(x, y, keeps_left);
    } else if (order > 0) {
      pass(y, x, keeps_right);
    } else {
      if (keeps_both) take(x, 1);
      if (!keeps_both) x = x.subspan(1);
      y = y.subspan(1);
    }
  }
  if (keeps_left) take(x, x.size());
  if (keeps_right) take(y, y.size());
  return WordOf(result);
}

Word CombineMasks(Combination how, Word a, Word b) {
  if (how == Combination::kUnion) return a | b;
  if (how == Combination::kIntersection) return a & b;
  return (how == Combination::kDifference ? a & ~b : a ^ b) | kEmptySet;
}

}  // namespace

Object& NewSetOfMask(Runtime& runtime, Word mask, Class subclass, Object::Access access) {
  Object& set = runtime.heap.New(Object::Kind::kSet, 0, std::bit_width(mask));
  set.subclass = subclass;
  set.access = access;
  if (subclass == Class::kFrozenSet || access != Object::Access::kWritable) *set.items++ = mask;
  Word* next = set.items;
  for (uint64_t rest = mask >> kMaskShift<Word>; rest != 0; rest &= rest - 1) {
    *next++ = Small(std::countr_zero(rest));
  }
  set.size = static_cast<uint32_t>(next - set.items);
  return set;
}

bool IsSetLike(Word value) {
  if (IsSet(value)) return true;
  return Is(value, Object::Kind::kRecord) &&
         (ObjectOf(value).subclass == Class::kKeys || ObjectOf(value).subclass == Class::kItems);
}

Word AsSet(Runtime& runtime, Word iterable) {
  return IsSet(iterable) ? iterable : NewSet(runtime, iterable, WordOf(Class::kSet));
}

bool SetHas(Runtime& runtime, Word set, Word item) {
  if (IsSmallSet(set) && IsImmediate(item)) return SetContains(set, item);
  const Word key = AsKey(runtime, item);
  if (IsSplitSet(set)) return LocateMember(runtime, set, key).is_there;
  return SearchMembers(runtime, Members(set).span(), key).is_there;
}

bool IsSubset(Runtime& runtime, Word part, Word whole) {
  if (IsSmallSet(part & whole)) return (part & ~whole) == 0;
  return !IntLess(LengthOf(runtime, whole), LengthOf(runtime, part)) &&
         !AnyItem(runtime, part,
                  [&](Word item) { return Contains(runtime, whole, item) == kFalse; });
}

Word MergeSets(Runtime& runtime, Combination how, Word a, Word b) {
  const Class subclass = IsObject(a) ? ObjectOf(a).subclass : Class::kObject;
  if (Word x = 0, y = 0; AsSmallSet(b, y) && AsSmallSet(a, x)) {
    return WordOf(NewSetOfMask(runtime, CombineMasks(how, x, y), subclass));
  }
  return MergeMembers(runtime, how, a, b, subclass);
}

void AddToSet(Runtime& runtime, Word set, Word item) {
  RequireChangeable(set);
  const Word key = AsKey(runtime, item);
  const MemberPlace place = LocateMember(runtime, set, key);
  if (place.is_there) return;
  Object& object = ObjectOf(set);
  if (IsSplitSet(set)) {
    InsertInSplitSet(runtime.heap, object, place.block, place.at, key);
  } else {
    InsertAt(runtime.heap, object, place.at, key);
    CountMovedMembers(runtime, object, place.at);
  }
}

bool RemoveFromSet(Runtime& runtime, Word set, Word item) {
  RequireChangeable(set);
  const MemberPlace place = LocateMember(runtime, set, AsKey(runtime, item));
  if (place.is_there) EraseMember(runtime, set, place);
  return place.is_there;
}

Word PopFromSet(Runtime& runtime, Word set) {
  RequireChangeable(set);
  if (CountMembers(set) == 0) return kUnset;
  const Word least = ItemsOf(IsSplitSet(set) ? BlocksOfSet(set)[0] : set)[0];
  EraseMember(runtime, set, {0, true});
  return least;
}

void MergeIntoSet(Runtime& runtime, Combination how, Word set, Word other) {
  constexpr int64_t kMostTakenSingly = 16;
  RequireChangeable(set);
  if (how != Combination::kIntersection && set != other &&
      (CountMembers(other) <= kMostTakenSingly || IsFarSmallerSet(other, set))) {
    const Members members(other);
    for (const Word member : members.span()) {
      runtime.budget.Poll();
      const bool was_removed = how != Combination::kUnion && RemoveFromSet(runtime, set, member);
      if (how != Combination::kDifference && !was_removed) AddToSet(runtime, set, member);
    }
    return;
  }
  const Object& merged = ObjectOf(MergeSets(runtime, how, set, other));
  Object& object = ObjectOf(Joined(set));
  runtime.heap.Reserve(object, merged.size);
  CopyWords(merged.span(), object.items);
  object.size = merged.size;
}

Word NewSet(Runtime& runtime, Word iterable, Word type) {
  const Class subclass = type == WordOf(Class::kFrozenSet) ? Class::kFrozenSet : Class::kObject;
  if (IsSet(iterable)) {
    return NewObject(runtime, Object::Kind::kSet, Members(iterable).span(), subclass);
  }
  const bool is_plain = IsListOrTuple(iterable) && !HasDefinedClass(iterable);
  if (Word mask = 0;
      is_plain && ObjectOf(iterable).size <= kShortSequence && AsSmallSet(iterable, mask)) {
    return WordOf(NewSetOfMask(runtime, mask, subclass));
  }
  Object& keys = ListOfItems(runtime, iterable);
  for (Word& key : keys.span()) key = AsKey(runtime, key);
  keys.subclass = subclass;
  return WordOf(SortMembers(runtime, keys));
}

Word ToIntSet(Runtime& runtime, Word iterable, Word what) {
  if (Word mask = 0; IsSet(iterable) && AsSmallSet(iterable, mask)) return mask;
  Object& numbers = ListOfItems(runtime, iterable);
  for (Word& number : numbers.span()) number = AsInt(runtime, number, what);
  if (Word mask = 0; MaskOf(numbers, mask)) return mask;
  return FinishReadOnlySet(SortMembers(runtime, numbers));
}

Word CombineWithInts(Runtime& runtime, Word operation, Word a, Word b) {
  const auto how = static_cast<Operator>(SmallValue(operation));
  if (Word x = 0, y = 0; IsSet(a) && IsSet(b) && AsSmallSet(a, x) && AsSmallSet(b, y)) {
    return how == Operator::kAnd ? x & y : CombineMasks(Combination::kDifference, x, y);
  }
  runtime.budget.Poll();
  Object& members = ListOfItems(runtime, OperateOnAnything(runtime, how, a, b));
  for (Word& member : members.span()) member = WholeOrSelf(runtime, Plain(runtime, member));
  members.kind = Object::Kind::kSet;
  return FinishReadOnlySet(members);
}

// The cases of hot/sets.h in which a set is not a mask.

Word CombineSets(Runtime& runtime, Combination how, Word a, Word b) {
  return FinishReadOnlySet(ObjectOf(MergeSets(runtime, how, a, b)));
}

Word SortIntoSet(Runtime& runtime, const Object& sequence) {
  return FinishReadOnlySet(
      SortMembers(runtime, runtime.heap.Copy(Object::Kind::kSet, sequence.span())));
}

Word SumMembers(Runtime& runtime, const Object& set) {
  runtime.budget.Poll();
  Word total = 0;
  for (const Word member : set.span()) total = Add(runtime, total, member);
  return total;
}

bool HasMember(const Object& set, Word n) {
  return IsInt(n) && std::ranges::binary_search(set.span(), n, IntLess<Word>);
}

}  // namespace zermelo::rules
