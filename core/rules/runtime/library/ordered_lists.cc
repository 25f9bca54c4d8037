#include "core/rules/runtime/library/ordered_lists.h"

#include <utility>

#include "core/base/budget.h"
#include "core/rules/runtime/calls.h"
#include "core/rules/runtime/containers/sequences.h"
#include "core/rules/runtime/objects.h"
#include "core/rules/runtime/operators.h"
#include "core/rules/syntax/source.h"

namespace zermelo::rules {
namespace {

Object& ExpectChangeableList(const Runtime& runtime, Word value, std::string_view what) {
  if (!Is(value, Object::Kind::kList)) FailType(runtime, what, "a list", value);
  RequireWritable(ObjectOf(value));
  return ObjectOf(value);
}

class BinaryHeap {
 public:
  BinaryHeap(Runtime& runtime, Word list)
      : runtime_(runtime), list_(ExpectChangeableList(runtime, list, "a heap")) {}

  Object& list() const { return list_; }

  // Moves an item up to its place, but not above `top`.
  void Raise(size_t at, size_t top) const {
    for (; at > top && Precedes(at, (at - 1) / 2); at = (at - 1) / 2) {
      std::swap(list_.items[at], list_.items[(at - 1) / 2]);
    }
  }

  // Moves an item all the way down by the lesser children, and then back up. Of equal children it
  // takes the right one.
  void Sink(size_t top) const {
    size_t at = top;
    for (size_t child = 2 * at + 1; child < list_.size; child = 2 * at + 1) {
      if (child + 1 < list_.size && !Precedes(child, child + 1)) ++child;
      std::swap(list_.items[at], list_.items[child]);
      at = child;
    }
    Raise(at, top);
  }

  Word ReplaceLeast(Word item) const {
    RequireItems();
    const Word least = std::exchange(list_.items[0], item);
    Sink(0);
    return least;
  }

  void RequireItems() const {
    if (list_.size == 0)
      throw Fault::Raised("IndexError", "the heap is empty, so there is nothing to pop");
  }

 private:
  bool Precedes(size_t a, size_t b) const {
    const size_t size = list_.size;
    const bool precedes = Less(runtime_, list_.items[a], list_.items[b]);
    if (list_.size != size) throw Fault("the heap changed size while its items were compared");
    return precedes;
  }

  Runtime& runtime_;
  Object& list_;
};

Word BisectionKey(Runtime& runtime, Word key, Word item) {
  return key == kUnset || key == kNone ? item : CallValue(runtime, key, {item});
}

// The arguments are the sequence, an item, lo, hi and key. `sought` is compared with the keys.
Word BisectFor(Runtime& runtime, Builtin::Arguments arguments, Word sought, bool goes_right) {
  const Word sequence = arguments[0];
  Word low = arguments[2] == kUnset ? Small(0) : ExpectInt(runtime, arguments[2], "lo");
  if (IsNegative(low)) throw Fault("lo cannot be negative");
  Word high = arguments[3] == kUnset || arguments[3] == kNone
                  ? LengthOf(runtime, sequence)
                  : ExpectInt(runtime, arguments[3], "hi");
  while (IntLess(low, high)) {
    runtime.budget.Poll();
    const Word middle = ShiftRight(runtime, Add(runtime, low, high), Small(1));
    const Word key = BisectionKey(runtime, arguments[4], Subscript(runtime, sequence, middle));
    if (goes_right ? Less(runtime, sought, key) : !Less(runtime, key, sought)) {
      high = middle;
    } else {
      low = Add(runtime, middle, Small(1));
    }
  }
  return low;
}

Word InsertInOrder(Runtime& runtime, Builtin::Arguments arguments, bool goes_right) {
  Object& list = ExpectChangeableList(runtime, arguments[0], "what insort is given");
  const Word sought = BisectionKey(runtime, arguments[4], arguments[1]);
  InsertItem(runtime, list, BisectFor(runtime, arguments, sought, goes_right), arguments[1]);
  return kNone;
}

}  // namespace

Word HeapqPush(Runtime& runtime, Builtin::Arguments arguments) {
  const BinaryHeap heap(runtime, arguments[0]);
  PushBack(runtime, heap.list(), arguments[1]);
  heap.Raise(heap.list().size - 1, 0);
  return kNone;
}

Word HeapqPop(Runtime& runtime, Builtin::Arguments arguments) {
  const BinaryHeap heap(runtime, arguments[0]);
  heap.RequireItems();
  const Word last = heap.list().items[--heap.list().size];
  return heap.list().size == 0 ? last : heap.ReplaceLeast(last);
}

Word HeapqHeapify(Runtime& runtime, Builtin::Arguments arguments) {
  const BinaryHeap heap(runtime, arguments[0]);
  for (size_t top = heap.list().size / 2; top-- > 0;) {
    runtime.budget.Poll();
    heap.Sink(top);
  }
  return kNone;
}

Word HeapqPushPop(Runtime& runtime, Builtin::Arguments arguments) {
  const BinaryHeap heap(runtime, arguments[0]);
  const Word item = arguments[1];
  if (heap.list().size == 0 || !Less(runtime, heap.list().items[0], item)) return item;
  return heap.ReplaceLeast(item);
}

Word HeapqReplace(Runtime& runtime, Builtin::Arguments arguments) {
  return BinaryHeap(runtime, arguments[0]).ReplaceLeast(arguments[1]);
}

Word BisectLeft(Runtime& runtime, Builtin::Arguments arguments) {
  return BisectFor(runtime, arguments, arguments[1], /*goes_right=*/false);
}

Word BisectRight(Runtime& runtime, Builtin::Arguments arguments) {
  return BisectFor(runtime, arguments, arguments[1], /*goes_right=*/true);
}

Word InsortLeft(Runtime& runtime, Builtin::Arguments arguments) {
  return InsertInOrder(runtime, arguments, /*goes_right=*/false);
}

Word InsortRight(Runtime& runtime, Builtin::Arguments arguments) {
  return InsertInOrder(runtime, arguments, /*goes_right=*/true);
}

}  // namespace zermelo::rules
