#include "core/rules/runtime/sequences.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/rules/limits.h"
#include "core/rules/runtime/hot/sets.h"
#include "core/rules/runtime/integers.h"

namespace zermelo::rules {

void FailIndex(Word index, Word length) {
  throw Fault(fmt::format("the index {} is out of range: the length is {}", Brief(ToInteger(index)),
                          Brief(ToInteger(length))));
}

void FailReadOnly(const Object& sequence) {
  if (sequence.kind != Object::Kind::kList) {
    throw Fault("a tuple cannot be changed; change a copy made with list(...), or use put");
  }
  throw Fault(
      "this list is a State field or a top-level value, and those are read-only; change a copy "
      "made with list(...), or use put");
}

void FailUnpacking(int64_t size, int64_t names) {
  throw Fault(fmt::format("{} values cannot be unpacked into {} names", size, names));
}

void FailZeroStep() { throw Fault("the step of a slice cannot be zero"); }

// Equal items can be told apart only by sharing, so the sort need not be stable.
void SortAnything(Runtime& runtime, const Object& list, bool reverse) {
  std::ranges::sort(list.span(), [&](Word a, Word b) {
    runtime.budget.Poll();
    return Less(runtime, a, b);
  });
  if (reverse) std::ranges::reverse(list.span());
}

int64_t FindAnything(Runtime& runtime, const Object& sequence, Word item) {
  runtime.budget.Poll();
  const std::span<const Word> items = sequence.span();
  const auto found = std::ranges::find_if(items, [&](Word x) { return Equal(runtime, x, item); });
  return found == items.end() ? -1 : found - items.begin();
}

int64_t CountAnything(Runtime& runtime, const Object& sequence, Word item) {
  runtime.budget.Poll();
  return std::ranges::count_if(sequence.span(), [&](Word x) { return Equal(runtime, x, item); });
}

Word Extend(Runtime& runtime, Word list, Word more) {
  Object& object = ObjectOf(list);
  if (object.kind == Object::Kind::kTuple) return WordOf(Concat(runtime, object, ObjectOf(more)));
  RequireWritable(object);
  const uint32_t size = object.size + ObjectOf(more).size;
  runtime.heap.Reserve(object, size);
  std::ranges::copy(ItemsOf(more), object.items + object.size);
  object.size = size;
  return list;
}

Word Refill(Runtime& runtime, Word list, Word items) {
  if (ObjectOf(list).kind == Object::Kind::kTuple) return items;
  RequireWritable(ObjectOf(list));
  ObjectOf(list).size = 0;
  return Extend(runtime, list, items);
}

Word Pop(Word list, Word index) {
  Object& object = ObjectOf(list);
  RequireWritable(object);
  if (object.size == 0) throw Fault("the list is empty, so there is nothing to pop");
  Word* slot = &ItemAt(object, index);
  const Word item = *slot;
  std::copy(slot + 1, object.items + object.size, slot);
  --object.size;
  return item;
}

Word Copy(Runtime& runtime, Word items, Word kind) {
  return WordOf(IsImmediate(items) ? CopyMembers(runtime, items, SmallValue(kind))
                                   : CopyItems(runtime, ObjectOf(items), SmallValue(kind)));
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
