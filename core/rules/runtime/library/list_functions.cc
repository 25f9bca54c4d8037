// Lists, tuples, ranges and deques. A deque has a list's methods too.

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/rules/runtime/calls.h"
#include "core/rules/runtime/classes/classes.h"
#include "core/rules/runtime/containers/compare.h"
#include "core/rules/runtime/containers/dicts.h"
#include "core/rules/runtime/containers/iteration.h"
#include "core/rules/runtime/containers/sequences.h"
#include "core/rules/runtime/library/library.h"
#include "core/rules/runtime/library/ordered_lists.h"
#include "core/rules/runtime/numbers/numbers.h"
#include "core/rules/runtime/objects.h"
#include "core/rules/runtime/operators.h"
#include "core/rules/runtime/text/repr.h"
#include "core/rules/syntax/source.h"

namespace zermelo::rules {
namespace {

Word ConstructList(Runtime& runtime, Builtin::Arguments arguments) {
  if (arguments[0] != kUnset) return WordOf(ListOfItems(runtime, arguments[0]));
  return WordOf(NewSequence(runtime, static_cast<int64_t>(Object::Kind::kList), 0));
}

Word ConstructTuple(Runtime& runtime, Builtin::Arguments arguments) {
  const Word items = arguments[0];
  if (items == kUnset) return NewTuple(runtime, {});
  if (Is(items, Object::Kind::kTuple) && !HasDefinedClass(items)) return items;
  return NewObject(runtime, Object::Kind::kTuple, Listed(runtime, items).span());
}

Word ConstructRange(Runtime& runtime, Builtin::Arguments arguments) {
  std::array range = {Small(0), Small(0), Small(1)};
  for (size_t i = 0; i < range.size(); ++i) {
    if (arguments[i] != kUnset) range[i] = ExpectInt(runtime, arguments[i], "an argument of range");
  }
  if (arguments[1] == kUnset) std::swap(range[0], range[1]);
  if (range[2] == 0) throw Fault("the step of a range cannot be zero");
  return NewObject(runtime, Object::Kind::kRange, range);
}

Word ConstructDeque(Runtime& runtime, Builtin::Arguments arguments) {
  if (arguments[1] != kUnset && arguments[1] != kNone) {
    throw Fault("a deque's maxlen is not supported; call popleft when it has grown too long");
  }
  const Word deque = ConstructList(runtime, arguments);
  ObjectOf(deque).subclass = Class::kDeque;
  return deque;
}

Object& ChangeableSelfList(Builtin::Arguments arguments) {
  RequireWritable(ObjectOf(arguments[0]));
  return ObjectOf(arguments[0]);
}

[[noreturn]] void FailAbsentItem(Runtime& runtime, Word sequence, Word item) {
  throw Fault::Raised("ValueError",
                      fmt::format("{} is not in the {}; test for it with 'in' first",
                                  ReprForMessage(runtime, item), TypeName(runtime, sequence)));
}

Word ListAppend(Runtime& runtime, Builtin::Arguments arguments) {
  PushBack(runtime, ObjectOf(arguments[0]), arguments[1]);
  return kNone;
}

// A generator may look at the list as it grows.
Word ListExtend(Runtime& runtime, Builtin::Arguments arguments) {
  Object& list = ChangeableSelfList(arguments);
  if (Is(arguments[1], Object::Kind::kCoroutine)) {
    ForEachItem(runtime, arguments[1], [&](Word item) { PushBack(runtime, list, item); });
  } else {
    Extend(runtime, WordOf(list), WordOf(Listed(runtime, arguments[1])));
  }
  return kNone;
}

Word ListInsert(Runtime& runtime, Builtin::Arguments arguments) {
  InsertItem(runtime, ObjectOf(arguments[0]), ExpectInt(runtime, arguments[1], "an index"),
             arguments[2]);
  return kNone;
}

Word ListPop(Runtime& runtime, Builtin::Arguments arguments) {
  const Word index = arguments[1];
  return Pop(arguments[0], index == kUnset ? Small(-1) : ExpectInt(runtime, index, "an index"));
}

Word ListRemove(Runtime& runtime, Builtin::Arguments arguments) {
  const int64_t at = FindAnything(runtime, ChangeableSelfList(arguments), arguments[1]);
  if (at < 0) FailAbsentItem(runtime, arguments[0], arguments[1]);
  Pop(arguments[0], Small(at));
  return kNone;
}

Word ListClear(Runtime& /*runtime*/, Builtin::Arguments arguments) {
  ChangeableSelfList(arguments).size = 0;
  return kNone;
}

Word ListCopy(Runtime& runtime, Builtin::Arguments arguments) {
  const Object& list = ObjectOf(arguments[0]);
  return NewObject(runtime, list.kind, list.span(), list.subclass);
}

Word ListReverse(Runtime& /*runtime*/, Builtin::Arguments arguments) {
  std::ranges::reverse(ChangeableSelfList(arguments).span());
  return kNone;
}

Word ListSort(Runtime& runtime, Builtin::Arguments arguments) {
  const Word list = WordOf(ChangeableSelfList(arguments));
  const Word key = arguments[1];
  const Word reverse = arguments[2] == kUnset ? kFalse : arguments[2];
  Word keys = list;
  if (key != kUnset && key != kNone) {
    keys = WordOf(ListOfItems(runtime, list));
    for (Word& item : ItemsOf(keys)) item = CallValue(runtime, key, {item});
  }
  SortBy(runtime, list, keys, reverse);
  return kNone;
}

Word SequenceCount(Runtime& runtime, Builtin::Arguments arguments) {
  return Small(CountAnything(runtime, ObjectOf(arguments[0]), arguments[1]));
}

Word SequenceIndex(Runtime& runtime, Builtin::Arguments arguments) {
  const Object& sequence = ObjectOf(arguments[0]);
  const auto bound = [&](Word index, int64_t otherwise) {
    if (index == kUnset) return otherwise;
    return ClampIndex(ExpectInt(runtime, index, "an index"), sequence.size);
  };
  const int64_t stop = bound(arguments[3], sequence.size);
  runtime.budget.Poll();
  for (int64_t i = bound(arguments[2], 0); i < stop && i < int64_t{sequence.size}; ++i) {
    if (EqualAsItems(runtime, sequence.items[i], arguments[1])) return Small(i);
  }
  FailAbsentItem(runtime, arguments[0], arguments[1]);
}

Word RangeCountMethod(Runtime& runtime, Builtin::Arguments arguments) {
  return Small(Contains(runtime, arguments[0], arguments[1]) == kTrue ? 1 : 0);
}

Word RangeIndexMethod(Runtime& runtime, Builtin::Arguments arguments) {
  const Word item = arguments[1];
  if (Contains(runtime, arguments[0], item) == kFalse) FailAbsentItem(runtime, arguments[0], item);
  const std::span<const Word> range = ItemsOf(arguments[0]);
  const Word number = WholeOrSelf(runtime, Plain(runtime, item));
  return Divide(runtime, Subtract(runtime, number, range[0]), range[2]);
}

Word DequeAppendLeft(Runtime& runtime, Builtin::Arguments arguments) {
  PushFront(runtime, ObjectOf(arguments[0]), arguments[1]);
  return kNone;
}

Word DequeExtendLeft(Runtime& runtime, Builtin::Arguments arguments) {
  Object& deque = ChangeableSelfList(arguments);
  for (const Word item : ListOfItems(runtime, arguments[1]).span()) PushFront(runtime, deque, item);
  return kNone;
}

Word DequePopLeft(Runtime& /*runtime*/, Builtin::Arguments arguments) {
  return PopFront(ObjectOf(arguments[0]));
}

// It goes the shorter way round.
Word DequeRotate(Runtime& runtime, Builtin::Arguments arguments) {
  Object& deque = ChangeableSelfList(arguments);
  const Word steps =
      arguments[1] == kUnset ? Small(1) : ExpectInt(runtime, arguments[1], "the number of steps");
  const int64_t size = deque.size;
  if (size == 0) return kNone;
  int64_t right = SmallValue(Modulo(runtime, steps, Small(size)));
  if (2 * right > size) right -= size;
  for (; right > 0; --right) PushFront(runtime, deque, Pop(WordOf(deque), Small(-1)));
  for (; right < 0; ++right) PushBack(runtime, deque, PopFront(deque));
  return kNone;
}

// A sequence that can be indexed from its end, for reversed().
Word ReversibleForm(Runtime& runtime, Builtin::Arguments arguments) {
  const Word value = arguments[0];
  if (const Word items = CallSpecial(runtime, value, "__reversed__"); items != kUnset) {
    const Object& list = ListOfItems(runtime, items);
    std::ranges::reverse(list.span());
    return WordOf(list);
  }
  if (FindSpecial(runtime, value, "__getitem__") != kUnset) {
    const Word list = RangeToList(runtime, Small(0), LengthOf(runtime, value), Small(1));
    for (Word& item : ItemsOf(list)) item = Subscript(runtime, value, item);
    return list;
  }
  if (IsDict(value) || IsDictView(value) || Is(value, Object::Kind::kState) ||
      IsEnumClass(runtime, value) || ClassOf(runtime, value) == Class::kDeque) {
    return WordOf(ListOfItems(runtime, value));
  }
  const Word plain = Plain(runtime, value);
  if (IsListOrTuple(plain) || IsText(plain) || Is(plain, Object::Kind::kRange)) return plain;
  if (IsSet(value))
    FailOperand(runtime, value, "cannot be reversed; write sorted(..., reverse=True)");
  FailOperand(runtime, value,
              Is(value, Object::Kind::kCoroutine) ? "cannot be reversed; convert it with list(...)"
                                                  : "cannot be reversed");
}

}  // namespace

std::span<const Builtin> ListFunctions() {
  constexpr std::string_view kBisection = "a, x, lo?, hi?, *, key?";
  static constexpr auto kFunctions = std::to_array<Builtin>({
      {"list", "iterable?", ConstructList},
      {"tuple", "iterable?", ConstructTuple},
      {"range", "start, stop?, step?", ConstructRange},
      {"deque", "iterable?, maxlen?", ConstructDeque},
      {"list.append", "self, item", ListAppend},
      {"list.extend", "self, iterable", ListExtend},
      {"list.insert", "self, index, item", ListInsert},
      {"list.pop", "self, index?", ListPop},
      {"list.remove", "self, item", ListRemove},
      {"list.clear", "self", ListClear},
      {"list.copy", "self", ListCopy},
      {"list.reverse", "self", ListReverse},
      {"list.sort", "self, *, key?, reverse?", ListSort},
      {"list.count", "self, item", SequenceCount, Kind::kInt},
      {"list.index", "self, item, start?, stop?", SequenceIndex, Kind::kInt},
      {"tuple.count", "self, item", SequenceCount, Kind::kInt},
      {"tuple.index", "self, item, start?, stop?", SequenceIndex, Kind::kInt},
      {"range.count", "self, item", RangeCountMethod, Kind::kInt},
      {"range.index", "self, item", RangeIndexMethod, Kind::kInt},
      {"deque.appendleft", "self, item", DequeAppendLeft},
      {"deque.extendleft", "self, iterable", DequeExtendLeft},
      {"deque.popleft", "self", DequePopLeft},
      {"deque.rotate", "self, n?", DequeRotate},
      {"_reversible", "sequence", ReversibleForm},
      {"_heapq_heappush", "heap, item", HeapqPush},
      {"_heapq_heappop", "heap", HeapqPop},
      {"_heapq_heapify", "heap", HeapqHeapify},
      {"_heapq_heappushpop", "heap, item", HeapqPushPop},
      {"_heapq_heapreplace", "heap, item", HeapqReplace},
      {"_bisect_bisect_left", kBisection, BisectLeft},
      {"_bisect_bisect_right", kBisection, BisectRight},
      {"_bisect_bisect", kBisection, BisectRight},
      {"_bisect_insort_left", kBisection, InsortLeft},
      {"_bisect_insort_right", kBisection, InsortRight},
      {"_bisect_insort", kBisection, InsortRight},
  });
  return kFunctions;
}

}  // namespace zermelo::rules
