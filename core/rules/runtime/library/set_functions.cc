// Sets and frozensets, and hash(). `self` may be a small set.

#include <fmt/core.h>

#include <array>
#include <utility>

#include "core/rules/runtime/containers/compare.h"
#include "core/rules/runtime/containers/iteration.h"
#include "core/rules/runtime/containers/sets.h"
#include "core/rules/runtime/library/library.h"
#include "core/rules/runtime/objects.h"
#include "core/rules/runtime/operators.h"
#include "core/rules/runtime/text/repr.h"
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
  if (RemoveFromSet(runtime, arguments[0], arguments[1])) return kNone;
  throw Fault::Raised("KeyError",
                      fmt::format("{} is not in the set; use discard if it may be missing",
                                  ReprForMessage(runtime, arguments[1])));
}

Word SetPopMethod(Runtime& runtime, Builtin::Arguments arguments) {
  if (const Word least = PopFromSet(runtime, arguments[0]); least != kUnset) return least;
  throw Fault::Raised("KeyError", "the set is empty, so there is nothing to pop");
}

Word SetClearMethod(Runtime& /*runtime*/, Builtin::Arguments arguments) {
  RequireChangeable(arguments[0]);
  ObjectOf(Joined(arguments[0])).size = 0;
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
  const Word set = arguments[0];
  RequireChangeable(set);
  for (const Word other : OtherSetOperands(kHow, arguments)) {
    MergeIntoSet(runtime, kHow, set, AsSet(runtime, other));
  }
  return kNone;
}

Word SetIsSubsetMethod(Runtime& runtime, Builtin::Arguments arguments) {
  return Bool(IsSubset(runtime, arguments[0], AsSet(runtime, arguments[1])));
}

// Whether, for some item of `iterable`, its being in `set` is `wanted`.
bool AnyHasMembership(Runtime& runtime, Word set, Word iterable, Word wanted) {
  return AnyItem(runtime, iterable,
                 [&](Word item) { return Contains(runtime, set, item) == wanted; });
}

Word SetIsSupersetMethod(Runtime& runtime, Builtin::Arguments arguments) {
  return Bool(!AnyHasMembership(runtime, arguments[0], arguments[1], kFalse));
}

Word SetIsDisjointMethod(Runtime& runtime, Builtin::Arguments arguments) {
  Word a = arguments[0];
  Word b = arguments[1];
  if (IsSet(a) && IsSet(b) && CountMembers(a) < CountMembers(b)) std::swap(a, b);
  return Bool(!AnyHasMembership(runtime, a, b, kTrue));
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
