// Python's `<`, `<=`, `>` and `>=`.

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <optional>
#include <string_view>
#include <utility>

#include "core/base/budget.h"
#include "core/rules/runtime/calls.h"
#include "core/rules/runtime/classes/classes.h"
#include "core/rules/runtime/containers/compare.h"
#include "core/rules/runtime/containers/dicts.h"
#include "core/rules/runtime/containers/sets.h"
#include "core/rules/runtime/numbers/numbers.h"
#include "core/rules/runtime/objects.h"
#include "core/rules/runtime/operators.h"
#include "core/rules/syntax/source.h"

namespace zermelo::rules {
namespace {

bool AsksForLess(Relation relation) { return relation <= Relation::kAtMost; }

bool AdmitsEqual(Relation relation) {
  return relation == Relation::kAtMost || relation == Relation::kAtLeast;
}

// What holds of b and a, if `relation` holds of a and b.
Relation ReflectedRelation(Relation relation) {
  return static_cast<Relation>(static_cast<int>(relation) ^ 2);
}

bool HoldsOfSign(Relation relation, int64_t sign) {
  return sign == 0 ? AdmitsEqual(relation) : (sign < 0) == AsksForLess(relation);
}

// The first items that differ decide.
bool RelateItems(Runtime& runtime, Relation relation, std::span<const Word> x,
                 std::span<const Word> y) {
  const size_t shared = std::min(x.size(), y.size());
  if (shared > kShortSequence) runtime.budget.Poll();
  for (size_t i = 0; i < shared; ++i) {
    const Word a = x[i];
    const Word b = y[i];
    if (a == b) continue;
    if (IsImmediate(a | b)) return (Signed(a) < Signed(b)) == AsksForLess(relation);
    const Nested nested(runtime);
    if (!EqualAsKeys(runtime, a, b)) return ObjectsRelate(runtime, relation, a, b);
  }
  return HoldsOfSign(relation, std::ssize(x) - std::ssize(y));
}

bool HasNoGreaterCount(Runtime& runtime, Word part, Word whole) {
  bool holds = true;
  for (const Word counter : {part, whole}) {
    ForEachEntry(counter, [&](Word key, Word /*count*/) {
      holds = holds && ObjectsRelate(runtime, Relation::kAtMost, CountIn(runtime, part, key),
                                     CountIn(runtime, whole, key));
    });
  }
  return holds;
}

// Of two sets or two Counters.
bool RelateByInclusion(Runtime& runtime, Relation relation, Word a, Word b) {
  const Nested nested(runtime);
  if (!AsksForLess(relation)) std::swap(a, b);
  return (IsCounter(a) ? HasNoGreaterCount : IsSubset)(runtime, a, b) &&
         (AdmitsEqual(relation) || !EqualAsKeys(runtime, a, b));
}

// Of Plain values. It is absent if their classes have no built-in order.
std::optional<bool> RelateBuiltIn(Runtime& runtime, Relation relation, Word a, Word b) {
  if (IsNumber(a) && IsNumber(b)) {
    const std::optional<int> sign = CompareNumbers(a, b);
    return sign && HoldsOfSign(relation, *sign);
  }
  if ((IsSetLike(a) && IsSetLike(b)) || (IsCounter(a) && IsCounter(b))) {
    return RelateByInclusion(runtime, relation, a, b);
  }
  if (!IsObject(a) || !IsObject(b) || ObjectOf(a).kind != ObjectOf(b).kind) return std::nullopt;
  const Class type = ObjectOf(a).subclass;
  const bool is_one_class = type == ObjectOf(b).subclass;
  if (Is(a, Object::Kind::kTuple) || IsText(a) || Is(a, Object::Kind::kState) ||
      (Is(a, Object::Kind::kList) && is_one_class)) {
    return RelateItems(runtime, relation, ItemsOf(a), ItemsOf(b));
  }
  if (type == Class::kComparisonKey && is_one_class) {
    return Relate(runtime, static_cast<int64_t>(relation),
                  CallValue(runtime, ItemsOf(a)[0], {ItemsOf(a)[1], ItemsOf(b)[1]}), Small(0));
  }
  if (Is(a, Object::Kind::kInstance) && is_one_class && IsOrdered(runtime, type)) {
    return RelateItems(runtime, relation, DataclassFields(runtime, a), DataclassFields(runtime, b));
  }
  return std::nullopt;
}

std::optional<bool> RelateBySpecial(Runtime& runtime, Relation relation, Word self, Word other) {
  constexpr auto kNames = std::to_array<std::string_view>({"__lt__", "__le__", "__gt__", "__ge__"});
  if (!HasDefinedClass(self)) return std::nullopt;
  const Word answer = CallSpecial(runtime, self, kNames[static_cast<size_t>(relation)], {other});
  if (answer == kUnset) return std::nullopt;
  return IsTrue(runtime, answer);
}

// Works it out from another of the four methods, as functools.total_ordering does.
std::optional<bool> DeriveRelation(Runtime& runtime, Relation relation, Word self, Word other) {
  using enum Relation;
  for (const Relation known : {kLess, kAtMost, kGreater, kAtLeast}) {
    if (known == relation) continue;
    const std::optional<bool> answer = RelateBySpecial(runtime, known, self, other);
    if (!answer) continue;
    // Once it is turned to face the same way, it can be wrong only about equal values.
    const bool is_turned = AsksForLess(known) != AsksForLess(relation);
    const bool holds = *answer != is_turned;
    const bool admits_equal = AdmitsEqual(known) != is_turned;
    if (admits_equal == AdmitsEqual(relation) || holds != admits_equal) return holds;
    return EqualAsKeys(runtime, self, other) == AdmitsEqual(relation);
  }
  return std::nullopt;
}

[[noreturn]] void FailRelation(const Runtime& runtime, Word a, Word b) {
  RefuseNoneOperand(a);
  RefuseNoneOperand(b);
  std::string_view advice;
  if (IsListOrTuple(a) && IsListOrTuple(b)) {
    advice = "; make both lists, with list(...)";
  } else if (IsComplex(a) || IsComplex(b)) {
    advice = "; compare by a key, such as (z.real, z.imag)";
  } else if (HasDefinedClass(a) && ClassOf(runtime, a) == ClassOf(runtime, b)) {
    advice = "; give the class __lt__, or compare by a key";
  }
  throw Fault(fmt::format("{} cannot be compared with {}{}", TypeName(runtime, a),
                          TypeName(runtime, b), advice));
}

}  // namespace

bool ObjectsRelate(Runtime& runtime, Relation relation, Word a, Word b) {
  if (Is(a, Object::Kind::kTuple) && Is(b, Object::Kind::kTuple) && !HasDefinedClass(a)) {
    return RelateItems(runtime, relation, ItemsOf(a), ItemsOf(b));
  }
  std::optional<bool> holds = RelateBySpecial(runtime, relation, a, b);
  if (!holds) holds = RelateBuiltIn(runtime, relation, Plain(runtime, a), Plain(runtime, b));
  if (!holds) holds = RelateBySpecial(runtime, ReflectedRelation(relation), b, a);
  if (!holds) holds = DeriveRelation(runtime, relation, a, b);
  if (!holds) holds = DeriveRelation(runtime, ReflectedRelation(relation), b, a);
  if (!holds) FailRelation(runtime, a, b);
  return *holds;
}

}  // namespace zermelo::rules
