#include "core/rules/runtime/containers/split_sets.h"

#include <algorithm>

#include "core/rules/runtime/objects.h"

namespace zermelo::rules {
namespace {

constexpr size_t kHalfSetBlock = kMostInSetBlock / 2;

}  // namespace

void SplitSet(Heap& heap, Object& set) {
  Object& room = heap.New(Object::Kind::kBigInt, 0);
  heap.Reserve(room, set.size);
  Object& split = heap.Copy(Object::Kind::kSplitSet, {{Small(set.size), WordOf(room)}});
  for (std::span<const Word> rest = set.span(); !rest.empty();) {
    const size_t count = std::min(rest.size(), kHalfSetBlock);
    InsertAt(heap, split, split.size, WordOf(heap.Copy(Object::Kind::kList, rest.first(count))));
    rest = rest.subspan(count);
  }
  set = split;
}

void JoinSet(Object& set) {
  Object joined = ObjectOf(set.items[1]);
  joined.kind = Object::Kind::kSet;
  for (const Word block : BlocksOfSet(WordOf(set))) {
    CopyWords(ItemsOf(block), joined.items + joined.size);
    joined.size += ObjectOf(block).size;
  }
  set = joined;
}

void InsertInSplitSet(Heap& heap, Object& set, size_t block, size_t at, Word member) {
  heap.Reserve(ObjectOf(set.items[1]), SizeOfSplitSet(WordOf(set)) + 1);
  Object& members = ObjectOf(set.items[kSplitSetHeader + block]);
  InsertAt(heap, members, at, member);
  set.items[0] += Small(1);
  if (members.size < kMostInSetBlock) return;
  const Object& upper = heap.Copy(Object::Kind::kList, members.span().subspan(kHalfSetBlock));
  InsertAt(heap, set, kSplitSetHeader + block + 1, WordOf(upper));
  members.size = kHalfSetBlock;
}

void EraseFromSplitSet(Object& set, size_t block, size_t at) {
  constexpr int64_t kLeastMeanBlock = 32;  // Sparser blocks would waste much memory.
  Object& members = ObjectOf(set.items[kSplitSetHeader + block]);
  EraseAt(members, at);
  set.items[0] -= Small(1);
  if (members.size == 0) EraseAt(set, kSplitSetHeader + block);
  if (SizeOfSplitSet(WordOf(set)) <= kLeastMeanBlock * std::ssize(BlocksOfSet(WordOf(set)))) {
    JoinSet(set);
  }
}

}  // namespace zermelo::rules
