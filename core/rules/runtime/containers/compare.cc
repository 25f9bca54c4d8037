// Equality, identity and truth.

#include "core/rules/runtime/containers/compare.h"

#include <algorithm>
#include <optional>
#include <string>
#include <utility>

#include "core/base/budget.h"
#include "core/rules/runtime/classes/classes.h"
#include "core/rules/runtime/classes/flags.h"
#include "core/rules/runtime/containers/dicts.h"
#include "core/rules/runtime/containers/sequences.h"
#include "core/rules/runtime/containers/sets.h"
#include "core/rules/runtime/numbers/numbers.h"
#include "core/rules/runtime/objects.h"
#include "core/rules/runtime/operators.h"
#include "core/rules/syntax/source.h"

namespace zermelo::rules {
namespace {

// Whether they are equal according to __eq__, or to __ne__ if `is_ne_asked`. It is absent if
// neither class says. A subclass is asked before its base.
std::optional<bool> EqualBySpecial(Runtime& runtime, Word a, Word b, bool is_ne_asked) {
  if (HasDefinedClass(a) && HasDefinedClass(b) && ObjectOf(a).subclass != ObjectOf(b).subclass &&
      IsSubclass(runtime, ClassOf(runtime, b), ClassOf(runtime, a))) {
    std::swap(a, b);
  }
  for (const auto& [self, other] : {std::pair(a, b), std::pair(b, a)}) {
    const bool uses_ne = is_ne_asked && FindSpecial(runtime, self, "__ne__") != kUnset;
    const Word answer = CallSpecial(runtime, self, uses_ne ? "__ne__" : "__eq__", {other});
    if (answer != kUnset) return IsTrue(runtime, answer) != uses_ne;
  }
  return std::nullopt;
}

class EqualityTest {
 public:
  // If `is_strict`, it throws Fault for the comparisons that are surely mistakes.
  EqualityTest(Runtime& runtime, bool is_strict) : runtime_(runtime), is_strict_(is_strict) {}

  bool operator()(Word a, Word b) const {
    if (a == b) return true;
    if (IsImmediate(a | b) || HasTag(a, Tag::kSignal) || HasTag(b, Tag::kSignal)) return false;
    if (HasDefinedClass(a) || HasDefinedClass(b)) return OfDefinedClass(a, b, false);
    if (IsObject(a) && IsObject(b) && ObjectOf(a).kind == ObjectOf(b).kind) return OfOneKind(a, b);
    return a != kNone && b != kNone && OfPlainValues(Plain(runtime_, a), Plain(runtime_, b));
  }

  // The file has defined the class of one or both.
  bool OfDefinedClass(Word a, Word b, bool is_ne_asked) const {
    const std::optional<bool> answer = EqualBySpecial(runtime_, a, b, is_ne_asked);
    return answer ? *answer : OfPlainValues(Plain(runtime_, a), Plain(runtime_, b));
  }

 private:
  bool OfPlainValues(Word a, Word b) const {
    if (a == b) return true;
    if (IsObject(a) && IsObject(b) && ObjectOf(a).kind == ObjectOf(b).kind) return OfOneKind(a, b);
    if (IsNumberOrComplex(a) && IsNumberOrComplex(b)) return NumbersAreEqual(a, b);
    if (IsSetLike(a) && IsSetLike(b)) return OfSets(a, b);
    if (!is_strict_) return false;
    if (IsListOrTuple(a) && IsListOrTuple(b) && ObjectOf(a).subclass != Class::kDeque &&
        ObjectOf(b).subclass != Class::kDeque) {
      throw Fault(std::string(kListAgainstTuple));
    }
    if ((HasTag(a, Tag::kOutcome) && IsInt(b)) || (HasTag(b, Tag::kOutcome) && IsInt(a))) {
      throw Fault(
          "an outcome cannot be compared with a number; write s.turn == 0 for the first player, "
          "and s.turn == 1 for the second");
    }
    return false;
  }

  bool OfOneKind(Word a, Word b) const {
    using enum Object::Kind;
    const Object& x = ObjectOf(a);
    const Object& y = ObjectOf(b);
    switch (x.kind) {
      case kBigInt:
      case kFloat:
        return CompareNumbers(a, b) == 0;
      case kText:
      case kFunction:
        if (x.size > kShortSequence) runtime_.budget.Poll();
        return std::ranges::equal(x.span(), y.span());
      case kList:
        return x.subclass == y.subclass && OfItems(x.span(), y.span());
      case kTuple:
      case kState:
      case kMove:
        return OfItems(x.span(), y.span());
      case kSet:
      case kSplitSet:
        return OfSets(a, b);
      case kRange:
        return OfRanges(x.span(), y.span());
      case kDict:
        return OfDicts(a, b);
      case kInstance:
        return x.subclass == y.subclass && OfInstances(a, b);
      case kRecord:
        if (IsNumberOrComplex(a) && IsNumberOrComplex(b)) return NumbersAreEqual(a, b);
        if (IsSetLike(a) && IsSetLike(b)) return OfSets(a, b);
        return x.subclass == y.subclass &&
               (x.subclass == Class::kScore || x.subclass == Class::kBoundMethod ||
                x.subclass == Class::kPattern) &&
               OfItems(x.span(), y.span());
      default:
        return false;
    }
  }

  bool OfItems(std::span<const Word> x, std::span<const Word> y) const {
    if (x.size() != y.size()) return false;
    if (x.size() > kShortSequence) runtime_.budget.Poll();
    for (size_t i = 0; i < x.size(); ++i) {
      if (x[i] == y[i]) continue;
      if (IsImmediate(x[i] | y[i])) return false;
      const Nested nested(runtime_);
      if (!(*this)(x[i], y[i])) return false;
    }
    return true;
  }

  bool OfSets(Word a, Word b) const {
    if (IsSmallSet(a & b)) return a == b;
    if (IsSet(a) && IsSet(b)) {
      return CountMembers(a) == CountMembers(b) &&
             EqualityTest(runtime_, false).OfItems(Members(a).span(), Members(b).span());
    }
    const Nested nested(runtime_);
    return LengthOf(runtime_, a) == LengthOf(runtime_, b) && IsSubset(runtime_, a, b);
  }

  bool OfRanges(std::span<const Word> a, std::span<const Word> b) const {
    const Word length = RangeLength(runtime_, a[0], a[1], a[2]);
    return (*this)(length, RangeLength(runtime_, b[0], b[1], b[2])) &&
           (length == 0 || ((*this)(a[0], b[0]) && (length == Small(1) || (*this)(a[2], b[2]))));
  }

  // Between two Counters, a missing key counts as 0.
  bool OfDicts(Word a, Word b) const {
    const bool are_counters = IsCounter(a) && IsCounter(b);
    const Nested nested(runtime_);
    const auto is_within = [&](Word part, Word whole) {
      bool holds = true;
      ForEachEntry(part, [&](Word key, Word value) {
        holds = holds && (*this)(value, (are_counters ? CountIn : DictFind)(runtime_, whole, key));
      });
      return holds;
    };
    if (are_counters) return is_within(a, b) && is_within(b, a);
    return DictSize(a) == DictSize(b) && is_within(a, b);
  }

  bool OfInstances(Word a, Word b) const {
    if (FlavourOf(runtime_, ObjectOf(a).subclass) == Flavour::kDataclass) {
      return OfItems(DataclassFields(runtime_, a), DataclassFields(runtime_, b));
    }
    return ItemsOf(a)[0] == ItemsOf(b)[0];
  }

  Runtime& runtime_;
  bool is_strict_;
};

}  // namespace

std::span<const Word> DataclassFields(const Runtime& runtime, Word instance) {
  const std::span<const Word> attributes = AttributesOf(instance);
  const size_t fields = FieldNames(runtime, ObjectOf(instance).subclass).size();
  return attributes.first(std::min(2 * fields, attributes.size()));
}

bool ObjectsEqual(Runtime& runtime, Word a, Word b) {
  if (IsText(a) && IsText(b) && ObjectOf(a).size <= kShortSequence) return HaveSameWords(a, b);
  return EqualityTest(runtime, true)(a, b);
}

Word EqualityOperator(Runtime& runtime, Word a, Word b, Word is_negated) {
  const bool negates = is_negated == kTrue;
  const bool are_equal = HasDefinedClass(a) || HasDefinedClass(b)
                             ? EqualityTest(runtime, true).OfDefinedClass(a, b, negates)
                             : Equal(runtime, a, b);
  return Bool(are_equal != negates);
}

bool EqualAsKeys(Runtime& runtime, Word a, Word b) { return EqualityTest(runtime, false)(a, b); }

bool ObjectsAreSame(Runtime& runtime, Word a, Word b) {
  using enum Object::Access;
  const Object& x = ObjectOf(a);
  const Object& y = ObjectOf(b);
  if (x.kind != y.kind || x.subclass != y.subclass) return false;
  if (IsInt(a) || IsText(a) || x.kind == Object::Kind::kFunction) return EqualAsKeys(runtime, a, b);
  if (IsFlag(runtime, a)) return BitsOfFlag(a) == BitsOfFlag(b);
  if (x.access == kReadOnly || y.access == kReadOnly) {
    if (!EqualAsKeys(runtime, a, b)) return false;
    throw Fault(
        "'is' cannot tell these equal values apart, since a State field does not keep the identity "
        "of what it holds; compare with ==, or compare indexes");
  }
  if (runtime.is_native && x.access == kPermanent && y.access == kPermanent && IsListOrTuple(a)) {
    BailUnless(!EqualAsKeys(runtime, a, b));
  }
  return false;
}

bool ObjectIsTrue(Runtime& runtime, Word value) {
  if (HasDefinedClass(value)) {
    if (const Word truth = CallSpecial(runtime, value, "__bool__"); truth != kUnset) {
      if (!HasTag(truth, Tag::kBool)) FailType(runtime, "what __bool__ returns", "a bool", truth);
      return truth == kTrue;
    }
    if (FindSpecial(runtime, value, "__len__") != kUnset) return LengthOf(runtime, value) != 0;
    if (IsFlag(runtime, value)) return BitsOfFlag(value) != 0;
    value = Plain(runtime, value);
  }
  if (!IsObject(value)) return IsTrue(runtime, value);
  using enum Object::Kind;
  const std::span<const Word> items = ItemsOf(value);
  switch (ObjectOf(value).kind) {
    case kFloat:
      return FloatValue(value) != 0;
    case kText:
    case kList:
    case kTuple:
    case kSet:
    case kSplitSet:
      return !items.empty();
    case kRange:
      return IsNegative(items[2]) ? IntLess(items[1], items[0]) : IntLess(items[0], items[1]);
    case kDict:
      return DictSize(value) != 0;
    default:
      if (IsNumberOrComplex(value)) return !NumbersAreEqual(value, Small(0));
      return !IsDictView(value) || DictSize(items[0]) != 0;
  }
}

}  // namespace zermelo::rules
