// Adding to a large sorted array would move much of it. So a set that keeps being changed in that
// way becomes a kSplitSet, whose members are in short blocks. It can be searched, counted and
// changed as it is. For anything else it is first joined into a kSet again, as Members does.
//
// Only a writable `set` is split, and it is never empty.

#pragma once

#include <cstddef>
#include <span>

#include "core/rules/runtime/hot/runtime.h"

namespace zermelo::rules {

// The items of a kSplitSet are its size, a raw object with room for all its members, and the
// blocks.
inline constexpr size_t kSplitSetHeader = 2;
inline constexpr size_t kMostInSetBlock = 512;

inline bool IsSplitSet(Word value) { return Is(value, Object::Kind::kSplitSet); }
inline int64_t SizeOfSplitSet(Word set) { return SmallValue(ItemsOf(set)[0]); }
// They are kLists, in order. Each has a first item, which stays readable if the block is dropped.
inline std::span<const Word> BlocksOfSet(Word set) { return ItemsOf(set).subspan(kSplitSetHeader); }

// REQUIRES: it is a writable kSet, and not empty.
void SplitSet(Heap& heap, Object& set);
// It neither allocates nor compares members, so it can be called anywhere.
void JoinSet(Object& set);
// Gives any value back, having joined it if it is a kSplitSet.
inline Word Joined(Word value) {
  if (IsSplitSet(value)) [[unlikely]] {
    JoinSet(ObjectOf(value));
  }
  return value;
}

// `at` is an offset in the block with that index. Erasing may join the set.
void InsertInSplitSet(Heap& heap, Object& set, size_t block, size_t at, Word member);
void EraseFromSplitSet(Object& set, size_t block, size_t at);

}  // namespace zermelo::rules
