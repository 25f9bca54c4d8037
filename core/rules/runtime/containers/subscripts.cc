// Lengths, membership, subscripts and slices.

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <string_view>

#include "core/rules/runtime/calls.h"
#include "core/rules/runtime/classes/classes.h"
#include "core/rules/runtime/classes/flags.h"
#include "core/rules/runtime/containers/compare.h"
#include "core/rules/runtime/containers/dicts.h"
#include "core/rules/runtime/containers/iteration.h"
#include "core/rules/runtime/containers/sequences.h"
#include "core/rules/runtime/containers/sets.h"
#include "core/rules/runtime/numbers/numbers.h"
#include "core/rules/runtime/objects.h"
#include "core/rules/runtime/operators.h"
#include "core/rules/runtime/regex/matches.h"
#include "core/rules/runtime/text/strings.h"
#include "core/rules/syntax/source.h"

namespace zermelo::rules {
namespace {

Word ExpectSubscriptIndex(const Runtime& runtime, Word key) {
  return IsImmediate(key) ? key : ExpectInt(runtime, key, "an index");
}

Word SubscriptDict(Runtime& runtime, Word dict, Word key) {
  if (const Word value = DictFind(runtime, dict, key); value != kUnset) return value;
  if (IsCounter(dict)) return Small(0);
  if (DictFactory(dict) == kNone) FailMissingKey(runtime, key);
  const Word made = CallValue(runtime, DictFactory(dict), {});
  if (ObjectOf(dict).access == Object::Access::kWritable) {
    DictPut(runtime, dict, key, made);
  } else if (IsObject(made) && ObjectOf(made).access == Object::Access::kWritable) {
    ObjectOf(made).access = Object::Access::kReadOnly;  // A change to it would be lost.
  }
  return made;
}

// Any class but an enum's is being used as a type, as in tuple[int, int].
Word SubscriptClass(Runtime& runtime, Word type, Word key) {
  if (!IsEnumClass(runtime, type)) return type;
  return GetAttribute(runtime, type, ExpectText(runtime, key, "the name of a member"), Small(-1));
}

bool ViewContains(Runtime& runtime, const Object& view, Word item) {
  if (view.subclass == Class::kKeys) return DictFind(runtime, view.items[0], item) != kUnset;
  if (!Is(item, Object::Kind::kTuple) || ObjectOf(item).size != 2) return false;
  return EqualAsItems(runtime, DictFind(runtime, view.items[0], ItemsOf(item)[0]),
                      ItemsOf(item)[1]);
}

bool BuiltInContains(Runtime& runtime, Word container, Word item) {
  if (IsSet(container)) return SetHas(runtime, container, item);
  if (IsDict(container)) return DictFind(runtime, container, item) != kUnset;
  if (IsListOrTuple(container) && !HasDefinedClass(container)) {
    return FindAnything(runtime, ObjectOf(container), item) >= 0;
  }
  if (IsSetLike(container)) return ViewContains(runtime, ObjectOf(container), item);
  if (const Word text = Plain(runtime, container); IsText(text)) {
    const Word part = ExpectText(runtime, item, "what is looked for in a string");
    return SearchText(runtime, ItemsOf(text), ItemsOf(part)) >= 0;
  }
  if (Is(container, Object::Kind::kRange)) {
    const std::span<const Word> range = ItemsOf(container);
    const Word number = WholeOrSelf(runtime, Plain(runtime, item));
    return IsInt(number) && RangeContains(runtime, range[0], range[1], range[2], number);
  }
  if (IsNumber(Plain(runtime, container))) {
    FailOperand(runtime, container, "has no items, so it cannot follow 'in'");
  }
  return AnyItem(runtime, container,
                 [&](Word other) { return EqualAsItems(runtime, other, item); });
}

// The list or deque whose items are to be assigned or deleted.
Object& ListToChange(const Runtime& runtime, Word container) {
  if (IsText(container) || Is(container, Object::Kind::kState)) RequireChangeable(container);
  if (!IsListOrTuple(container)) FailOperand(runtime, container, "has no items to change by index");
  RequireWritable(ObjectOf(container));
  return ObjectOf(container);
}

// Calls a special method for its effect, and returns whether there is one.
bool RunSubscriptMethod(Runtime& runtime, Word container, std::string_view name,
                        std::initializer_list<Word> arguments) {
  return HasDefinedClass(container) && CallSpecial(runtime, container, name, arguments) != kUnset;
}

// Each is an int or None.
struct SliceBounds {
  Word start;
  Word stop;
  Word step;
};

SliceBounds ReadSliceBounds(const Runtime& runtime, Word container, Word bounds) {
  if (HasDefinedClass(container) && FindSpecial(runtime, container, "__getitem__") != kUnset) {
    FailOperand(runtime, container,
                "cannot be sliced, since __getitem__ is not given slices; slice what it holds");
  }
  const auto read = [&](size_t i) {
    const Word bound = ItemsOf(bounds)[i];
    return bound == kNone ? kNone : ExpectInt(runtime, bound, "a slice's end");
  };
  return {read(0), read(1), read(2)};
}

// The range of the indexes that the bounds pick out of so many. None of its parts is None.
SliceBounds ResolveSliceBounds(Runtime& runtime, SliceBounds bounds, Word length) {
  if (bounds.step == 0) FailZeroStep();
  const Word step = bounds.step == kNone ? Small(1) : bounds.step;
  const bool is_falling = IsNegative(step);
  const Word lowest = Small(is_falling ? -1 : 0);
  const Word highest = Add(runtime, lowest, length);
  const auto resolve = [&](Word end, bool is_low) {
    if (end == kNone) return is_low ? lowest : highest;
    const Word at = IsNegative(end) ? Add(runtime, end, length) : end;
    return std::clamp(at, lowest, highest, IntLess<Word>);
  };
  return {resolve(bounds.start, !is_falling), resolve(bounds.stop, is_falling), step};
}

Word SliceOfRange(Runtime& runtime, Word whole, SliceBounds bounds) {
  const std::span<const Word> range = ItemsOf(whole);
  const SliceBounds picked = ResolveSliceBounds(runtime, bounds, LengthOf(runtime, whole));
  const auto at = [&](Word index) {
    return Add(runtime, range[0], Multiply(runtime, index, range[2]));
  };
  const std::array parts = {at(picked.start), at(picked.stop),
                            Multiply(runtime, picked.step, range[2])};
  return NewObject(runtime, Object::Kind::kRange, parts);
}

// Puts `items`, which are not the list's own, in place of `count` from `first` on.
void SpliceList(Runtime& runtime, Object& list, size_t first, size_t count,
                std::span<const Word> items) {
  const size_t size = list.size - count + items.size();
  runtime.heap.Reserve(list, size);
  Word* const tail = list.items + first + count;
  Word* const end = list.items + list.size;
  if (items.size() < count) std::copy(tail, end, list.items + first + items.size());
  if (items.size() > count) std::copy_backward(tail, end, list.items + size);
  CopyWords(items, list.items + first);
  list.size = static_cast<uint32_t>(size);
}

}  // namespace

Word Contains(Runtime& runtime, Word container, Word item) {
  if (HasDefinedClass(container)) {
    const Word answer = CallSpecial(runtime, container, "__contains__", {item});
    if (answer != kUnset) return Bool(IsTrue(runtime, answer));
    if (IsFlag(runtime, container)) return Bool(FlagContains(runtime, container, item));
  }
  if (IsFlag(runtime, item) && container == WordOf(ObjectOf(item).subclass))
    return Bool(IsNamedMember(item));
  return Bool(BuiltInContains(runtime, container, item));
}

Word LengthOf(Runtime& runtime, Word container) {
  Word whole = container;
  if (HasDefinedClass(container)) {
    if (const Word answer = CallSpecial(runtime, container, "__len__"); answer != kUnset) {
      const Word length = ExpectInt(runtime, answer, "what __len__ returns");
      if (IsNegative(length)) throw Fault("what __len__ returns cannot be negative");
      return length;
    }
    if (IsFlag(runtime, container)) return Small(std::popcount(BitsOfFlag(container)));
    whole = AsSequence(runtime, container);
  }
  if (IsListOrTuple(whole) || IsText(whole)) return Small(ObjectOf(whole).size);
  if (IsSet(whole)) return Small(CountMembers(whole));
  if (IsDictView(whole)) whole = ItemsOf(whole)[0];
  if (IsDict(whole)) return Small(static_cast<int64_t>(DictSize(whole)));
  if (Is(whole, Object::Kind::kRange)) {
    const std::span<const Word> range = ItemsOf(whole);
    return RangeLength(runtime, range[0], range[1], range[2]);
  }
  if (IsEnumClass(runtime, whole)) {
    return Small(std::ssize(EnumMembers(runtime, ClassInWord(whole))));
  }
  if (Is(whole, Object::Kind::kCoroutine)) {
    throw Fault("a generator has no length; write len(list(...)), or sum(1 for ...)");
  }
  FailOperand(runtime, container, "has no length");
}

Word SubscriptAnything(Runtime& runtime, Word container, Word key) {
  if (IsDict(container)) return SubscriptDict(runtime, container, key);
  Word whole = container;
  if (HasDefinedClass(container)) {
    const Word item = CallSpecial(runtime, container, "__getitem__", {key});
    if (item != kUnset) return item;
    whole = AsSequence(runtime, container);
  }
  if (IsListOrTuple(whole)) return ItemAt(ObjectOf(whole), ExpectSubscriptIndex(runtime, key));
  if (IsText(whole)) {
    const Word& code = ItemAt(ObjectOf(whole), ExpectSubscriptIndex(runtime, key));
    return NewText(runtime.heap, {&code, 1});
  }
  if (Is(whole, Object::Kind::kRange)) {
    const std::span<const Word> range = ItemsOf(whole);
    return RangeItem(runtime, range[0], range[1], range[2], ExpectSubscriptIndex(runtime, key));
  }
  if (HasTag(whole, Tag::kClass)) return SubscriptClass(runtime, whole, key);
  if (IsRecord(whole, Class::kMatch)) return GroupOfMatch(runtime, whole, key);
  if (IsSet(whole)) FailOperand(runtime, whole, "cannot be indexed; write sorted(members)[i]");
  const bool is_listable = IsDictView(whole) || Is(whole, Object::Kind::kCoroutine);
  FailOperand(runtime, container,
              is_listable ? "cannot be indexed; convert it with list(...)" : "cannot be indexed");
}

Word SetSubscript(Runtime& runtime, Word container, Word key, Word value) {
  if (IsDict(container)) {
    DictPut(runtime, container, key, value);
  } else if (!RunSubscriptMethod(runtime, container, "__setitem__", {key, value})) {
    const Object& list = ListToChange(runtime, container);
    ItemAt(list, ExpectSubscriptIndex(runtime, key)) = value;
  }
  return kNone;
}

Word DeleteSubscript(Runtime& runtime, Word container, Word key) {
  if (IsDict(container)) {
    if (DictErase(runtime, container, key) == kUnset && !IsCounter(container)) {
      FailMissingKey(runtime, key);
    }
  } else if (!RunSubscriptMethod(runtime, container, "__delitem__", {key})) {
    Object& list = ListToChange(runtime, container);
    SpliceList(runtime, list, ResolveIndex(ExpectSubscriptIndex(runtime, key), list.size), 1, {});
  }
  return kNone;
}

Word SliceOf(Runtime& runtime, Word container, Word bounds) {
  const SliceBounds ends = ReadSliceBounds(runtime, container, bounds);
  const Word whole = AsSequence(runtime, container);
  if (Is(whole, Object::Kind::kRange)) return SliceOfRange(runtime, whole, ends);
  if (!IsListOrTuple(whole) && !IsText(whole)) FailOperand(runtime, container, "cannot be sliced");
  Object& part = Slice(runtime, ObjectOf(whole), ends.start, ends.stop, ends.step);
  if (ObjectOf(whole).subclass == Class::kDeque) part.subclass = Class::kDeque;
  return WordOf(part);
}

Word SetSlice(Runtime& runtime, Word container, Word bounds, Word items) {
  const SliceBounds ends = ReadSliceBounds(runtime, container, bounds);
  Object& list = ListToChange(runtime, container);
  const bool deletes = items == kUnset;
  const std::span<const Word> values =
      deletes ? std::span<const Word>() : ListOfItems(runtime, items).span();
  const SliceBounds picked = ResolveSliceBounds(runtime, ends, Small(list.size));
  const int64_t first = SmallValue(picked.start);
  const int64_t stride = Saturate(picked.step);
  const int64_t count = SmallValue(RangeLength(runtime, picked.start, picked.stop, picked.step));
  if (stride == 1) {
    SpliceList(runtime, list, first, count, values);
    return kNone;
  }
  if (!deletes && std::ssize(values) != count) {
    throw Fault(fmt::format("{} values cannot be assigned to a slice with a step and {} items",
                            values.size(), count));
  }
  for (int64_t i = 0; i < count; ++i) list.items[first + i * stride] = deletes ? kUnset : values[i];
  if (deletes) list.size -= static_cast<uint32_t>(std::ranges::remove(list.span(), kUnset).size());
  return kNone;
}

}  // namespace zermelo::rules
