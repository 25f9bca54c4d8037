#include "core/rules/runtime/sequences.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/rules/limits.h"
#include "core/rules/runtime/integers.h"
#include "core/rules/runtime/sets.h"

namespace zermelo::rules {
namespace {

Object& Writable(Word list) {
  Object& object = ObjectOf(list);
  if (object.kind != Object::Kind::kList) {
    throw Fault("a tuple cannot be changed; change a copy made with list(...), or use put");
  }
  if (object.access != Object::Access::kWritable) {
    throw Fault(
        "this list is a State field or a top-level value, and those are read-only; change a copy "
        "made with list(...), or use put");
  }
  return object;
}

[[noreturn]] void FailIndex(Word index, const Integer& length) {
  throw Fault(fmt::format("the index {} is out of range: the length is {}", Brief(ToInteger(index)),
                          Brief(length)));
}

bool RangesEqual(Runtime& runtime, std::span<const Word> a, std::span<const Word> b) {
  const Word length = RangeLength(runtime, a[0], a[1], a[2]);
  return Equal(runtime, length, RangeLength(runtime, b[0], b[1], b[2])) &&
         (length == 0 ||
          (Equal(runtime, a[0], b[0]) && (length == Small(1) || Equal(runtime, a[2], b[2]))));
}

bool IsListOrTuple(const Object& object) {
  return object.kind == Object::Kind::kList || object.kind == Object::Kind::kTuple;
}

bool IsInt(Word value) {
  return IsImmediate(value) || ObjectOf(value).kind == Object::Kind::kBigInt;
}

}  // namespace

bool ObjectsEqual(Runtime& runtime, Word a, Word b) {
  if (!IsObject(a) || !IsObject(b)) return false;
  const Object& x = ObjectOf(a);
  const Object& y = ObjectOf(b);
  if (x.kind != y.kind && IsListOrTuple(x) && IsListOrTuple(y)) {
    throw Fault(std::string(kListAgainstTuple));
  }
  if (x.kind != y.kind || x.size != y.size || x.negative != y.negative) return false;
  runtime.budget.Poll();
  if (x.kind == Object::Kind::kBigInt) return std::ranges::equal(x.span(), y.span());
  if (x.kind == Object::Kind::kRange) return RangesEqual(runtime, x.span(), y.span());
  return std::ranges::equal(x.span(), y.span(),
                            [&](Word p, Word q) { return Equal(runtime, p, q); });
}

int Order(Runtime& runtime, Word a, Word b) {
  if (a == b) return 0;
  if (IsImmediate(a | b)) return Signed(a) < Signed(b) ? -1 : 1;
  if (a == kNone || b == kNone) throw Fault("None cannot be ordered; test for it first");
  if (IsInt(a)) return mpz_cmp(Mpz(a).get(), Mpz(b).get());
  runtime.budget.Poll();
  const std::span<const Word> x = ItemsOf(a);
  const std::span<const Word> y = ItemsOf(b);
  for (size_t i = 0; i < std::min(x.size(), y.size()); ++i) {
    if (x[i] == y[i]) continue;
    if (const int order = Order(runtime, x[i], y[i]); order != 0) return order;
  }
  return static_cast<int>(x.size()) - static_cast<int>(y.size());
}

bool ObjectIsTrue(Word value) {
  if (!IsObject(value)) return false;
  const std::span<const Word> items = ItemsOf(value);
  if (ObjectOf(value).kind != Object::Kind::kRange) return !items.empty();
  return IsNegative(items[2]) ? IntLess(items[1], items[0]) : IntLess(items[0], items[1]);
}

size_t IndexFromEnd(const Object& sequence, Word index) {
  const int64_t back = Saturate(index);
  if (back >= 0 || back + sequence.size < 0) FailIndex(index, sequence.size);
  return back + sequence.size;
}

Word Append(Runtime& runtime, Word list, Word item) {
  Object& object = Writable(list);
  if (object.size == object.capacity()) runtime.heap.Reserve(object, object.size + 1);
  object.items[object.size++] = item;
  return kNone;
}

Word Extend(Runtime& runtime, Word list, Word more) {
  if (ObjectOf(list).kind == Object::Kind::kTuple) return Concat(runtime, list, more);
  Object& object = Writable(list);
  const uint32_t size = object.size + ObjectOf(more).size;
  runtime.heap.Reserve(object, size);
  std::ranges::copy(ItemsOf(more), object.items + object.size);
  object.size = size;
  return list;
}

Word Refill(Runtime& runtime, Word list, Word items) {
  if (ObjectOf(list).kind == Object::Kind::kTuple) return items;
  Writable(list).size = 0;
  return Extend(runtime, list, items);
}

Word Pop(Runtime& /*runtime*/, Word list, Word index) {
  Object& object = Writable(list);
  if (object.size == 0) throw Fault("the list is empty, so there is nothing to pop");
  Word* slot = &ItemAt(list, index);
  const Word item = *slot;
  std::copy(slot + 1, object.items + object.size, slot);
  --object.size;
  return item;
}

Word SetItem(Runtime& /*runtime*/, Word list, Word index, Word item) {
  Writable(list);
  ItemAt(list, index) = item;
  return kNone;
}

Word Put(Runtime& runtime, Word sequence, Word index, Word item) {
  const Word copy = runtime.heap.Copy(Object::Kind::kList, ItemsOf(sequence));
  ItemAt(copy, index) = item;
  return copy;
}

Word CopyAs(Runtime& runtime, Word items, Word kind) {
  return runtime.heap.Copy(static_cast<Object::Kind>(SmallValue(kind)), Members(items).span());
}

Word Concat(Runtime& runtime, Word a, Word b) {
  const Object& both = runtime.heap.New(ObjectOf(a).kind, ObjectOf(a).size + ObjectOf(b).size);
  std::ranges::copy(ItemsOf(b), std::ranges::copy(ItemsOf(a), both.items).out);
  return WordOf(both);
}

Word Repeat(Runtime& runtime, Word sequence, Word count) {
  const std::span<const Word> items = ItemsOf(sequence);
  const size_t size = items.size() * std::clamp<int64_t>(Saturate(count), 0, kMostItems + 1);
  const Object& result = runtime.heap.New(ObjectOf(sequence).kind, size);
  for (size_t at = 0; at < size; at += items.size()) std::ranges::copy(items, result.items + at);
  return WordOf(result);
}

Word Slice(Runtime& runtime, Word sequence, Word start, Word stop, Word step) {
  if (step == 0) throw Fault("the step of a slice cannot be zero");
  const Object& whole = ObjectOf(sequence);
  const int64_t size = whole.size;
  const int64_t stride = step == kNone ? 1 : Saturate(step);
  const int64_t lowest = stride > 0 ? 0 : -1;
  const auto resolve = [&](Word end, bool is_low) {
    if (end == kNone) return is_low ? lowest : lowest + size;
    return std::clamp(Saturate(end) + (IsNegative(end) ? size : 0), lowest, lowest + size);
  };
  const int64_t first = resolve(start, stride > 0);
  const int64_t reach = (resolve(stop, stride < 0) - first) * (stride > 0 ? 1 : -1);
  const int64_t count = reach <= 0 ? 0 : (reach - 1) / std::abs(stride) + 1;
  const Object& part = runtime.heap.New(whole.kind, count);
  for (int64_t i = 0; i < count; ++i) part.items[i] = whole.items[first + i * stride];
  return WordOf(part);
}

// Equal items can be told apart only by sharing, so the sort need not be stable.
Word Sort(Runtime& runtime, Word list, Word reverse) {
  std::ranges::sort(ItemsOf(list), [&](Word a, Word b) {
    runtime.budget.Poll();
    return IsImmediate(a | b) ? Signed(a) < Signed(b) : Order(runtime, a, b) < 0;
  });
  if (IsTrue(reverse)) std::ranges::reverse(ItemsOf(list));
  return list;
}

Word Find(Runtime& runtime, Word sequence, Word item) {
  const std::span<const Word> items = ItemsOf(sequence);
  const auto found = std::ranges::find_if(items, [&](Word x) { return Equal(runtime, x, item); });
  return Small(found == items.end() ? -1 : found - items.begin());
}

Word Count(Runtime& runtime, Word sequence, Word item) {
  return Small(
      std::ranges::count_if(ItemsOf(sequence), [&](Word x) { return Equal(runtime, x, item); }));
}

Word CheckUnpacking(Runtime& /*runtime*/, Word sequence, Word least, Word most) {
  const int64_t size = ObjectOf(sequence).size;
  const bool is_short = size < SmallValue(least);
  if (!is_short && (most == kNone || size <= SmallValue(most))) return kNone;
  throw Fault(fmt::format("{} values cannot be unpacked into {} names", size,
                          SmallValue(is_short ? least : most)));
}

Word RangeLength(Runtime& runtime, Word start, Word stop, Word step) {
  const Word negated = Divide(runtime, Subtract(runtime, start, stop), step);
  return IsNegative(negated) ? Subtract(runtime, 0, negated) : 0;
}

Word RangeContains(Runtime& runtime, Word start, Word stop, Word step, Word n) {
  const bool is_between = IsNegative(step) ? IntLess(stop, n) && !IntLess(start, n)
                                           : IntLess(n, stop) && !IntLess(n, start);
  return Bool(is_between && Modulo(runtime, Subtract(runtime, n, start), step) == 0);
}

Word RangeToList(Runtime& runtime, Word start, Word stop, Word step) {
  const Object& list =
      runtime.heap.New(Object::Kind::kList, Saturate(RangeLength(runtime, start, stop, step)));
  for (Word& item : list.span()) item = std::exchange(start, Add(runtime, start, step));
  return WordOf(list);
}

Word RangeItem(Runtime& runtime, Word start, Word stop, Word step, Word index) {
  const Word length = RangeLength(runtime, start, stop, step);
  const Word steps = IsNegative(index) ? Add(runtime, index, length) : index;
  if (IsNegative(steps) || !IntLess(steps, length)) FailIndex(index, ToInteger(length));
  return Add(runtime, start, Multiply(runtime, steps, step));
}

}  // namespace zermelo::rules
