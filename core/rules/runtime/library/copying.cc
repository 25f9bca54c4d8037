// The module `copy`. Copies are writable, whatever they are copies of. That of a kState is an
// instance of State's class whose fields can be assigned, and AsState turns it back.
//
// A deep copy starts as a shallow one, which is noted in a memo before its items are replaced by
// their own copies. So what is shared stays shared, and a cycle ends.

#include "core/rules/runtime/library/copying.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>

#include "core/rules/runtime/classes/classes.h"
#include "core/rules/runtime/classes/construction.h"
#include "core/rules/runtime/classes/state_class.h"
#include "core/rules/runtime/containers/dicts.h"
#include "core/rules/runtime/containers/sets.h"
#include "core/rules/runtime/hot/sets.h"
#include "core/rules/runtime/library/library.h"
#include "core/rules/runtime/objects.h"
#include "core/rules/syntax/source.h"

namespace zermelo::rules {
namespace {

// Whether a copy, shallow or deep, may differ from the value itself.
bool MayNeedCopying(Word value) {
  return IsSmallSet(value) || (IsObject(value) && ObjectOf(value).kind > Object::Kind::kText);
}

// Runs none of the rules' code.
Word ShallowCopyOf(Runtime& runtime, Word value) {
  if (IsSmallSet(value)) {
    return WordOf(CopyMembers(runtime, value, static_cast<int64_t>(Object::Kind::kSet)));
  }
  if (!IsObject(value)) return value;
  const Object& object = ObjectOf(Joined(value));
  switch (object.kind) {
    case Object::Kind::kList:
    case Object::Kind::kSet:
      if (object.subclass == Class::kFrozenSet) return value;
      return NewObject(runtime, object.kind, object.span(), object.subclass);
    case Object::Kind::kDict:
      return CopyDict(runtime, value);
    case Object::Kind::kState:
      return AssignableCopyOfState(runtime, value);
    case Object::Kind::kInstance:
      if (FlavourOf(runtime, object.subclass) == Flavour::kEnum) return value;
      return CopyOfInstance(runtime, value);
    case Object::Kind::kRecord:
      if (object.subclass != Class::kRandom) return value;
      return NewObject(runtime, object.kind, object.span(), object.subclass);
    case Object::Kind::kCoroutine:
      throw Fault("a generator cannot be copied; write list(...) around it");
    default:
      return value;
  }
}

// A hash table from objects to their copies, which is on the stack while it is small.
class DeepCopyMemo {
 public:
  explicit DeepCopyMemo(Heap& heap) : heap_(heap) {}
  DeepCopyMemo(const DeepCopyMemo&) = delete;
  DeepCopyMemo& operator=(const DeepCopyMemo&) = delete;

  Word Find(Word original) const {
    const size_t at = SlotOf(original);
    return slots_[at] == 0 ? kUnset : slots_[at + 1];
  }

  Word Note(Word original, Word copy) {
    if (4 * ++count_ > slots_.size()) Grow();
    Put(original, copy);
    return copy;
  }

 private:
  size_t SlotOf(Word original) const {
    const size_t mask = slots_.size() - 2;
    size_t at = (original * 0x9e3779b97f4a7c15 >> 32) & mask;
    while (slots_[at] != 0 && slots_[at] != original) at = (at + 2) & mask;
    return at;
  }

  void Put(Word original, Word copy) {
    const size_t at = SlotOf(original);
    slots_[at] = original;
    slots_[at + 1] = copy;
  }

  void Grow() {
    const std::span<const Word> old = slots_;
    slots_ = {heap_.Allocate(2 * old.size()), 2 * old.size()};
    std::ranges::fill(slots_, 0);
    for (size_t at = 0; at < old.size(); at += 2) {
      if (old[at] != 0) Put(old[at], old[at + 1]);
    }
  }

  Heap& heap_;
  std::array<Word, 64> few_{};
  std::span<Word> slots_ = few_;  // Originals and copies in turn. An empty slot has 0.
  size_t count_ = 0;
};

class DeepCopier {
 public:
  explicit DeepCopier(Runtime& runtime) : runtime_(runtime), memo_(runtime.heap) {}

  Word Copy(Word value) {
    if (!MayNeedCopying(value)) return value;
    if (IsSmallSet(value)) return ShallowCopyOf(runtime_, value);
    const Object& object = ObjectOf(value);
    if (IsFlatTuple(object)) return value;
    if (const Word known = memo_.Find(value); known != kUnset) return known;

    const Nested nested(runtime_);
    if (FindSpecial(runtime_, value, "__deepcopy__") != kUnset) {
      const Word copy = CallSpecial(runtime_, value, "__deepcopy__", {NewDict(runtime_)});
      return memo_.Note(value, copy == kUnset ? kNone : copy);
    }
    if (object.kind == Object::Kind::kDict) return CopyEntries(value);
    if (IsSet(value)) return CopySet(value);
    if (object.kind == Object::Kind::kTuple || IsRecord(value, Class::kBoundMethod)) {
      return CopyImmutable(value);
    }
    const Word copy = ShallowCopyOf(runtime_, value);
    if (copy != value) CopyItemsInPlace(ObjectOf(memo_.Note(value, copy)));
    return copy;
  }

 private:
  static bool IsFlatTuple(const Object& object) {
    return object.kind == Object::Kind::kTuple && object.subclass == Class::kObject &&
           object.size <= kShortSequence && std::ranges::none_of(object.span(), MayNeedCopying);
  }

  // Through a cycle, a special method may reach `copy` and resize it.
  void CopyItemsInPlace(Object& copy) {
    for (size_t i = 0; i < copy.size; ++i) {
      if (!MayNeedCopying(copy.items[i])) continue;
      const Word item = Copy(copy.items[i]);
      if (i < copy.size) copy.items[i] = item;
    }
  }

  Word CopyKey(Word key) { return IsSmallSet(key) ? key : Copy(key); }

  // It is kept if all its items are.
  Word CopyImmutable(Word value) {
    const Object& object = ObjectOf(value);
    const Word copy = NewObject(runtime_, object.kind, object.span(), object.subclass);
    CopyItemsInPlace(ObjectOf(copy));
    if (const Word known = memo_.Find(value); known != kUnset) return known;  // By a cycle.
    return memo_.Note(value, std::ranges::equal(ItemsOf(copy), object.span()) ? value : copy);
  }

  Word CopySet(Word value) {
    const Word members = NewObject(runtime_, Object::Kind::kList, Members(value).span());
    bool has_new_members = false;
    for (Word& member : ItemsOf(members)) {
      const Word original = member;
      member = CopyKey(original);
      has_new_members = has_new_members || member != original;
    }
    if (const Word known = memo_.Find(value); known != kUnset) return known;  // By a cycle.
    return memo_.Note(value, has_new_members
                                 ? NewSet(runtime_, members, WordOf(ClassOf(runtime_, value)))
                                 : ShallowCopyOf(runtime_, value));
  }

  Word CopyEntries(Word dict) {
    bool is_flat = true;
    ForEachEntry(dict, [&](Word key, Word value) {
      const bool is_flat_key =
          !MayNeedCopying(key) || IsSmallSet(key) || IsFlatTuple(ObjectOf(key));
      is_flat = is_flat && is_flat_key && !MayNeedCopying(value);
    });
    if (is_flat) return memo_.Note(dict, CopyDict(runtime_, dict));
    const Word copy =
        memo_.Note(dict, NewDict(runtime_, ObjectOf(dict).subclass, DictFactory(dict)));
    ForEachEntry(dict, [&](Word key, Word value) {
      key = CopyKey(key);
      DictPut(runtime_, copy, key, Copy(value));
    });
    return copy;
  }

  Runtime& runtime_;
  DeepCopyMemo memo_;
};

constexpr auto kCopyingBuiltins = std::to_array<Builtin>({
    {"_copy_copy", "x",
     [](Runtime& runtime, Builtin::Arguments arguments) {
       const Word copy = CallSpecial(runtime, arguments[0], "__copy__");
       return copy != kUnset ? copy : ShallowCopyOf(runtime, arguments[0]);
     }},
    // A __deepcopy__ method passes its memo on, but each call keeps its own.
    {"_copy_deepcopy", "x, memo?",
     [](Runtime& runtime, Builtin::Arguments arguments) {
       return DeepCopyOf(runtime, arguments[0]);
     }},
});

}  // namespace

Word DeepCopyOf(Runtime& runtime, Word value) {
  return MayNeedCopying(value) ? DeepCopier(runtime).Copy(value) : value;
}

std::span<const Builtin> CopyingFunctions() { return kCopyingBuiltins; }

}  // namespace zermelo::rules
