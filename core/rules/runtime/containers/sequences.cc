#include "core/rules/runtime/containers/sequences.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "core/rules/limits.h"
#include "core/rules/runtime/hot/sets.h"
#include "core/rules/runtime/numbers/integers.h"
#include "core/rules/runtime/objects.h"

namespace zermelo::rules {
namespace {

// A deque is a list whose `items` may slide along their storage. One that has slid has no
// capacity_log2, so that to all other code it looks full, and the Word before its first item holds
// its DequeRoom. No other writable list has both no capacity_log2 and items away from its header.
struct DequeRoom {
  int32_t before;     // Free Words before the one that holds this, or -1 if it has not slid.
  uint32_t capacity;  // From the first item on.
};

DequeRoom RoomOfDeque(Object& deque) {
  if (deque.capacity_log2 == 0 && deque.items != MembersAddress(deque)) {
    return std::bit_cast<DequeRoom>(deque.items[-1]);
  }
  return {-1, static_cast<uint32_t>(deque.capacity())};
}

void SlideDeque(Object& deque, Word* items, DequeRoom room) {
  deque.items = items;
  deque.capacity_log2 = 0;
  items[-1] = std::bit_cast<Word>(room);
}

// Moves it to new storage, with room for `size` items and for more at both ends.
void RehouseDeque(Runtime& runtime, Object& deque, size_t size) {
  CheckItemCount(size + 3);
  const size_t spare = std::min(size / 2 + 4, (kMostItems - size - 1) / 2);
  Word* items = runtime.heap.Allocate(size + 2 * spare + 1) + spare + 1;
  CopyWords(deque.span(), items);
  SlideDeque(deque, items, {static_cast<int32_t>(spare), static_cast<uint32_t>(size + spare)});
}

void MakeRoomAtBack(Runtime& runtime, Object& list, size_t size) {
  if (list.subclass != Class::kDeque) {
    runtime.heap.Reserve(list, size);
  } else if (size > RoomOfDeque(list).capacity) {
    RehouseDeque(runtime, list, size);
  }
}

}  // namespace

void PushBack(Runtime& runtime, Object& list, Word item) {
  RequireWritable(list);
  MakeRoomAtBack(runtime, list, list.size + 1);
  list.items[list.size++] = item;
}

void PushFront(Runtime& runtime, Object& deque, Word item) {
  RequireWritable(deque);
  if (RoomOfDeque(deque).before <= 0) RehouseDeque(runtime, deque, deque.size);
  const DequeRoom room = RoomOfDeque(deque);
  SlideDeque(deque, deque.items - 1, {room.before - 1, room.capacity + 1});
  deque.items[0] = item;
  ++deque.size;
}

Word PopFront(Object& deque) {
  RequireWritable(deque);
  if (deque.size == 0)
    throw Fault::Raised("IndexError", "the deque is empty, so there is nothing to pop");
  const DequeRoom room = RoomOfDeque(deque);
  const Word item = deque.items[0];
  SlideDeque(deque, deque.items + 1, {room.before + 1, room.capacity - 1});
  --deque.size;
  return item;
}

int64_t ClampIndex(Word index, int64_t length) {
  return std::clamp<int64_t>(Saturate(index) + (IsNegative(index) ? length : 0), 0, length);
}

void InsertItem(Runtime& runtime, Object& list, Word index, Word item) {
  const int64_t at = ClampIndex(index, list.size);
  PushBack(runtime, list, item);
  std::copy_backward(list.items + at, list.items + list.size - 1, list.items + list.size);
  list.items[at] = item;
}

void FailIndex(Word index, Word length) {
  throw Fault::Raised("IndexError", fmt::format("the index {} is out of range: the length is {}",
                                                Brief(ToInteger(index)), Brief(ToInteger(length))));
}

void FailReadOnly(const Object& sequence) {
  RequireChangeable(WordOf(sequence));
  throw Fault("only a list can be changed in this way");
}

void FailUnpacking(int64_t size, int64_t names) {
  throw Fault::Raised("ValueError",
                      fmt::format("{} values cannot be unpacked into {} names", size, names));
}

void FailZeroStep() { throw Fault("the step of a slice cannot be zero"); }

int64_t FindAnything(Runtime& runtime, const Object& sequence, Word item) {
  runtime.budget.Poll();
  const std::span<const Word> items = sequence.span();
  if (IsImmediate(item)) {
    // Only an item that is no immediate can equal it in another form, as True does 1.
    const auto first =
        std::ranges::find_if(items, [&](Word x) { return x == item || !IsImmediate(x); });
    if (first == items.end()) return -1;
    if (*first == item) return first - items.begin();
  }
  const auto found =
      std::ranges::find_if(items, [&](Word x) { return EqualAsItems(runtime, x, item); });
  return found == items.end() ? -1 : found - items.begin();
}

int64_t CountAnything(Runtime& runtime, const Object& sequence, Word item) {
  runtime.budget.Poll();
  return std::ranges::count_if(sequence.span(),
                               [&](Word x) { return EqualAsItems(runtime, x, item); });
}

Word Extend(Runtime& runtime, Word list, Word more) {
  Object& object = ObjectOf(list);
  if (object.kind == Object::Kind::kTuple) return WordOf(Concat(runtime, object, ObjectOf(more)));
  RequireWritable(object);
  const uint32_t size = object.size + ObjectOf(more).size;
  MakeRoomAtBack(runtime, object, size);
  std::ranges::copy(ItemsOf(more), object.items + object.size);
  object.size = size;
  return list;
}

Word Refill(Runtime& runtime, Word list, Word items) {
  if (ObjectOf(list).kind == Object::Kind::kTuple) return items;
  RequireWritable(ObjectOf(list));
  if (items == list) return list;
  ObjectOf(list).size = 0;
  return Extend(runtime, list, items);
}

Word Pop(Word list, Word index) {
  Object& object = ObjectOf(list);
  RequireWritable(object);
  if (object.size == 0)
    throw Fault::Raised("IndexError", "the list is empty, so there is nothing to pop");
  const Word* slot = &ItemAt(object, index);
  const Word item = *slot;
  EraseAt(object, slot - object.items);
  return item;
}

Word Copy(Runtime& runtime, Word items, Word kind) {
  return WordOf(IsSmallSet(items) ? CopyMembers(runtime, items, SmallValue(kind))
                                  : CopyItems(runtime, ObjectOf(items), SmallValue(kind)));
}

Object& Splice(Runtime& runtime, const Object& whole, Word stop, const Object& piece, Word start) {
  const size_t before = stop == kNone ? whole.size : ClampIndex(stop, whole.size);
  const size_t after = start == kNone ? 0 : ClampIndex(start, whole.size);
  Object& all = runtime.heap.New(whole.kind, before + piece.size + (whole.size - after));
  if (piece.size == 1 && before + 1 == after) {
    CopyWords(whole.span(), all.items);
    all.items[before] = piece.items[0];
    return all;
  }
  CopyWords(whole.span().first(before), all.items);
  CopyWords(piece.span(), all.items + before);
  CopyWords(whole.span().subspan(after), all.items + before + piece.size);
  return all;
}

Word Repeat(Runtime& runtime, Word sequence, Word count) {
  const std::span<const Word> items = ItemsOf(sequence);
  const size_t size = items.size() * std::clamp<int64_t>(Saturate(count), 0, kMostItems + 1);
  const Object& result = runtime.heap.New(ObjectOf(sequence).kind, size);
  for (size_t at = 0; at < size; at += items.size()) std::ranges::copy(items, result.items + at);
  return WordOf(result);
}

Word RangeToList(Runtime& runtime, Word start, Word stop, Word step) {
  const Object& list =
      runtime.heap.New(Object::Kind::kList, Saturate(RangeLength(runtime, start, stop, step)));
  for (Word& item : list.span()) item = std::exchange(start, Add(runtime, start, step));
  return WordOf(list);
}

}  // namespace zermelo::rules
