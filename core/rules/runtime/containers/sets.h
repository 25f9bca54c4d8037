// Sets of any values. A `set` here is a small set, a kSet or a kSplitSet, and may be a frozenset.

#pragma once

#include <array>
#include <span>

#include "core/rules/runtime/containers/split_sets.h"
#include "core/rules/runtime/hot/sets.h"

namespace zermelo::rules {

// The items of a sequence, or of a set in any of its forms.
class Members {
 public:
  explicit Members(Word items) {
    if (!IsSmallSet(items)) {
      span_ = ItemsOf(Joined(items));
      return;
    }
    size_t count = 0;
    ForEachMember(items, [&](Word member) { spelt_out_[count++] = member; });
    span_ = {spelt_out_.data(), count};
  }
  Members(const Members&) = delete;
  Members& operator=(const Members&) = delete;

  std::span<const Word> span() const { return span_; }

 private:
  std::array<Word, kSmallSetEnd> spelt_out_;
  std::span<const Word> span_;
};

inline int64_t CountMembers(Word set) {
  return IsSplitSet(set) ? SizeOfSplitSet(set) : SetSize(set);
}

// Returns false unless it is a small set, or a sequence or a kSet with the members of one. A kSet
// that cannot change may have that small set between its header and its members.
inline bool AsSmallSet(Word items, Word& mask) {
  mask = items;
  if (IsSmallSet(items)) return true;
  Object& object = ObjectOf(items);
  if (object.kind == Object::Kind::kSet && object.capacity_log2 == 0 &&
      object.items == MembersAddress(object) + 1) {
    mask = *MembersAddress(object);
    return true;
  }
  return object.kind != Object::Kind::kSplitSet && MaskOf(object, mask);
}

// A kSet with the members of a small set.
Object& NewSetOfMask(Runtime& runtime, Word mask, Class subclass,
                     Object::Access access = Object::Access::kWritable);

// Whether it is a set, or a view of a dict's keys or items.
bool IsSetLike(Word value);
// A set as it stands, or else a new one of the items.
Word AsSet(Runtime& runtime, Word iterable);

// Throws Fault if the item cannot be hashed.
bool SetHas(Runtime& runtime, Word set, Word item);
// Of two values that are set-like.
bool IsSubset(Runtime& runtime, Word part, Word whole);
// A new writable set, of the class of `a`. Of equal members, it has the one that CPython keeps.
Word MergeSets(Runtime& runtime, Combination how, Word a, Word b);

// These throw Fault for a frozenset or a read-only set.
void AddToSet(Runtime& runtime, Word set, Word item);
// Returns whether it was there.
bool RemoveFromSet(Runtime& runtime, Word set, Word item);
// Removes the least member and gives it, or kUnset if there is none.
Word PopFromSet(Runtime& runtime, Word set);
void MergeIntoSet(Runtime& runtime, Combination how, Word set, Word other);

// Routines.

// A new writable kSet. `type` is the class `set` or `frozenset`.
Word NewSet(Runtime& runtime, Word iterable, Word type);
// A small set if it fits, or else a new read-only one. Throws Fault, about the string `what`, for
// an item that is no int.
Word ToIntSet(Runtime& runtime, Word iterable, Word what);

}  // namespace zermelo::rules
