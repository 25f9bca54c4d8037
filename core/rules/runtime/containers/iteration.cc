#include "core/rules/runtime/containers/iteration.h"

#include "core/base/budget.h"
#include "core/rules/runtime/calls.h"
#include "core/rules/runtime/classes/classes.h"
#include "core/rules/runtime/classes/flags.h"
#include "core/rules/runtime/containers/compare.h"
#include "core/rules/runtime/containers/dicts.h"
#include "core/rules/runtime/containers/sequences.h"
#include "core/rules/runtime/containers/sets.h"
#include "core/rules/runtime/objects.h"
#include "core/rules/runtime/operators.h"
#include "core/rules/runtime/text/strings.h"
#include "core/rules/syntax/source.h"

namespace zermelo::rules {
namespace {

[[noreturn]] void FailToIterate(const Runtime& runtime, Word value) {
  if (IsInt(value)) FailOperand(runtime, value, "cannot be looped over; write range(n) to count");
  FailOperand(runtime, value,
              Is(value, Object::Kind::kInstance)
                  ? "cannot be looped over; give its class an __iter__ that yields the items"
                  : "cannot be looped over");
}

// A set's kCursor holds the set and its size.
Word IterateBuiltIn(Runtime& runtime, Word iterable) {
  using enum Object::Kind;
  if (IsSmallSet(iterable)) return NewObject(runtime, kTuple, Members(iterable).span());
  if (IsEnumClass(runtime, iterable)) {
    return NewObject(runtime, kTuple, EnumMembers(runtime, ClassInWord(iterable)));
  }
  if (!IsObject(iterable)) FailToIterate(runtime, iterable);
  const Object& object = ObjectOf(Joined(iterable));
  switch (object.kind) {
    case kText:
    case kList:
    case kTuple:
    case kRange:
    case kCoroutine:
      return iterable;
    case kSet:
      if (object.access != Object::Access::kWritable || object.subclass == Class::kFrozenSet) {
        return iterable;
      }
      return NewRecord(runtime, Class::kCursor, {iterable, Small(object.size)});
    case kDict:
      return NewDictCursor(runtime, iterable, Class::kKeys);
    default:
      if (IsRecord(iterable, Class::kCursor)) return iterable;
      if (!IsDictView(iterable)) FailToIterate(runtime, iterable);
      return NewDictCursor(runtime, object.items[0], object.subclass);
  }
}

Word StepRange(Runtime& runtime, std::span<const Word> range, int64_t index) {
  const Word item = Add(runtime, range[0], Multiply(runtime, Small(index), range[2]));
  const bool is_inside = IsNegative(range[2]) ? IntLess(range[1], item) : IntLess(item, range[1]);
  return is_inside ? item : kUnset;
}

}  // namespace

bool IsEnumClass(const Runtime& runtime, Word value) {
  return HasTag(value, Tag::kClass) && FlavourOf(runtime, ClassInWord(value)) == Flavour::kEnum;
}

Word AsSequence(Runtime& runtime, Word value) {
  if (!Is(value, Object::Kind::kState)) return Plain(runtime, value);
  return NewObject(runtime, Object::Kind::kTuple, ItemsOf(value).first(ObjectOf(value).size - 1));
}

Word Iterate(Runtime& runtime, Word iterable) {
  if (!HasDefinedClass(iterable)) return IterateBuiltIn(runtime, iterable);
  const Word iterator = CallSpecial(runtime, iterable, "__iter__");
  if (iterator == kUnset) {
    if (IsFlag(runtime, iterable)) return MembersOfFlag(runtime, iterable);
    const Word sequence = AsSequence(runtime, iterable);
    if (IsInt(sequence)) FailToIterate(runtime, iterable);
    return IterateBuiltIn(runtime, sequence);
  }
  if (Is(iterator, Object::Kind::kInstance)) {
    throw Fault("an iterator with __next__ is not supported; make __iter__ yield the items");
  }
  return IterateBuiltIn(runtime, iterator);
}

Word StepAnything(Runtime& runtime, Word iterator, int64_t index) {
  using enum Object::Kind;
  const Object& object = ObjectOf(iterator);
  switch (object.kind) {
    case kCoroutine:
      return kMustResume;
    case kRange:
      return StepRange(runtime, object.span(), index);
    case kText:
      if (index >= int64_t{object.size}) return kUnset;
      return NewText(runtime.heap, object.span().subspan(index, 1));
    case kRecord:
      if (IsDict(object.items[0])) return StepDictCursor(runtime, iterator, index);
      if (Small(ObjectOf(Joined(object.items[0])).size) != object.items[1]) {
        throw Fault(
            "the set changed size while it was being looped over; loop over list(...) of it");
      }
      return StepAnything(runtime, object.items[0], index);
    default:
      return index < int64_t{object.size} ? object.items[index] : kUnset;
  }
}

bool AnyItem(Runtime& runtime, Word iterable, absl::FunctionRef<bool(Word)> test) {
  const Word iterator = Iterate(runtime, iterable);
  for (int64_t index = 0;; ++index) {
    runtime.budget.Poll();
    Word item = Step(runtime, iterator, index);
    if (item == kMustResume) item = Resume(runtime, iterator);
    if (item == kUnset) return false;
    if (test(item)) return true;
  }
}

void ForEachItem(Runtime& runtime, Word iterable, absl::FunctionRef<void(Word)> visit) {
  AnyItem(runtime, iterable, [&](Word item) {
    visit(item);
    return false;
  });
}

Object& ListOfItems(Runtime& runtime, Word iterable) {
  constexpr Object::Kind kList = Object::Kind::kList;
  if (IsSet(iterable) || (IsListOrTuple(iterable) && !HasDefinedClass(iterable))) {
    return runtime.heap.Copy(kList, Members(iterable).span());
  }
  if (Is(iterable, Object::Kind::kRange)) {
    const std::span<const Word> range = ItemsOf(iterable);
    return ObjectOf(RangeToList(runtime, range[0], range[1], range[2]));
  }
  Object& list = NewSequence(runtime, static_cast<int64_t>(kList), 0);
  ForEachItem(runtime, iterable, [&](Word item) { Append(runtime, list, item); });
  return list;
}

}  // namespace zermelo::rules
