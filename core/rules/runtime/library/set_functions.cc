// Sets and frozensets, and hash(). `self` may be a small set.

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/base/text.h"
#include "core/rules/runtime/compare.h"
#include "core/rules/runtime/iteration.h"
#include "core/rules/runtime/library/library.h"
#include "core/rules/runtime/objects.h"
#include "core/rules/runtime/operators.h"
#include "core/rules/runtime/repr.h"
#include "core/rules/runtime/sets.h"
#include "core/rules/syntax/source.h"

namespace zermelo::rules {
namespace {

template <Class kType>
Word ConstructSet(Runtime& runtime, Builtin::Arguments arguments) {
  return NewSet(runtime, arguments[0] == kUnset ? kEmptySet : arguments[0], WordOf(kType));
}

Word SetCopyMethod(Runtime& runtime, Builtin::Arguments arguments) {
  return NewSet(runtime, arguments[0], WordOf(ClassOf(runtime, arguments[0])));
}

Word SetAddMethod(Runtime& runtime, Builtin::Arguments arguments) {
  AddToSet(runtime, arguments[0], arguments[1]);
  return kNone;
}

Word SetDiscardMethod(Runtime& runtime, Builtin::Arguments arguments) {
  RemoveFromSet(runtime, arguments[0], arguments[1]);
  return kNone;
}

Word SetRemoveMethod(Runtime& runtime, Builtin::Arguments arguments) {
  constexpr size_t kMostShownBytes = 100;
  if (RemoveFromSet(runtime, arguments[0], arguments[1])) return kNone;
  throw Fault::Raised(
      "KeyError",
      fmt::format("{} is not in the set; use discard if it may be missing",
                  CutShort(Write(runtime, arguments[1], /*as_repr=*/true), kMostShownBytes)));
}

Word SetPopMethod(Runtime& /*runtime*/, Builtin::Arguments arguments) {
  Object& set = ChangeableSet(arguments[0]);
  if (set.size == 0)
    throw Fault::Raised("KeyError", "the set is empty, so there is nothing to pop");
  const Word least = set.items[0];
  std::copy(set.items + 1, set.items + set.size, set.items);
  --set.size;
  return least;
}

Word SetClearMethod(Runtime& /*runtime*/, Builtin::Arguments arguments) {
  ChangeableSet(arguments[0]).size = 0;
  return kNone;
}

// The iterables after `self`. A symmetric difference takes just one, and the others a tuple of
// them.
std::span<const Word> OtherSetOperands(Combination how, Builtin::Arguments arguments) {
  if (how == Combination::kSymmetricDifference) return arguments.subspan(1);
  return ItemsOf(arguments[1]);
}

template <Combination kHow>
Word SetCombineMethod(Runtime& runtime, Builtin::Arguments arguments) {
  const std::span<const Word> others = OtherSetOperands(kHow, arguments);
  if (others.empty()) return SetCopyMethod(runtime, arguments);
  Word result = arguments[0];
  for (const Word other : others) result = MergeSets(runtime, kHow, result, AsSet(runtime, other));
  return result;
}

template <Combination kHow>
Word SetUpdateMethod(Runtime& runtime, Builtin::Arguments arguments) {
  const Word set = WordOf(ChangeableSet(arguments[0]));
  for (const Word other : OtherSetOperands(kHow, arguments)) {
    MergeIntoSet(runtime, kHow, set, AsSet(runtime, other));
  }
  return kNone;
}

Word SetIsSubsetMethod(Runtime& runtime, Builtin::Arguments arguments) {
  return Bool(IsSubset(runtime, arguments[0], AsSet(runtime, arguments[1])));
}

// Whether, for some item of the other argument, its being in `self` is `wanted`.
bool AnyHasMembership(Runtime& runtime, Builtin::Arguments arguments, Word wanted) {
  const Word self = arguments[0];
  return AnyItem(runtime, arguments[1],
                 [&](Word item) { return Contains(runtime, self, item) == wanted; });
}

Word SetIsSupersetMethod(Runtime& runtime, Builtin::Arguments arguments) {
  return Bool(!AnyHasMembership(runtime, arguments, kFalse));
}

Word SetIsDisjointMethod(Runtime& runtime, Builtin::Arguments arguments) {
  return Bool(!AnyHasMembership(runtime, arguments, kTrue));
}

Word HashBuiltin(Runtime& runtime, Builtin::Arguments arguments) {
  return Small(static_cast<int64_t>(HashOf(runtime, arguments[0])));
}

}  // namespace

std::span<const Builtin> SetFunctions() {
  using enum Combination;
  static constexpr auto kFunctions = std::to_array<Builtin>({
      {"set", "iterable?", ConstructSet<Class::kSet>},
      {"frozenset", "iterable?", ConstructSet<Class::kFrozenSet>},
      {"set.copy", "self", SetCopyMethod},
      {"set.add", "self, item", SetAddMethod},
      {"set.discard", "self, item", SetDiscardMethod},
      {"set.remove", "self, item", SetRemoveMethod},
      {"set.pop", "self", SetPopMethod},
      {"set.clear", "self", SetClearMethod},
      {"set.union", "self, *others", SetCombineMethod<kUnion>},
      {"set.intersection", "self, *others", SetCombineMethod<kIntersection>},
      {"set.difference", "self, *others", SetCombineMethod<kDifference>},
      {"set.symmetric_difference", "self, other", SetCombineMethod<kSymmetricDifference>},
      {"set.update", "self, *others", SetUpdateMethod<kUnion>},
      {"set.intersection_update", "self, *others", SetUpdateMethod<kIntersection>},
      {"set.difference_update", "self, *others", SetUpdateMethod<kDifference>},
      {"set.symmetric_difference_update", "self, other", SetUpdateMethod<kSymmetricDifference>},
      {"set.issubset", "self, other", SetIsSubsetMethod, Kind::kBool},
      {"set.issuperset", "self, other", SetIsSupersetMethod, Kind::kBool},
      {"set.isdisjoint", "self, other", SetIsDisjointMethod, Kind::kBool},
      {"dict_keys.isdisjoint", "self, other", SetIsDisjointMethod, Kind::kBool},
      {"dict_items.isdisjoint", "self, other", SetIsDisjointMethod, Kind::kBool},
      {"hash", "value", HashBuiltin, Kind::kInt},
  });
  return kFunctions;
}

}  // namespace zermelo::rules
