// Binary and unary operators, and augmented assignment.

#include "core/rules/runtime/operators.h"

#include <fmt/core.h>

#include <array>
#include <optional>
#include <string_view>

#include "core/rules/runtime/classes/classes.h"
#include "core/rules/runtime/classes/enums.h"
#include "core/rules/runtime/classes/flags.h"
#include "core/rules/runtime/containers/compare.h"
#include "core/rules/runtime/containers/dicts.h"
#include "core/rules/runtime/containers/sequences.h"
#include "core/rules/runtime/containers/sets.h"
#include "core/rules/runtime/numbers/numbers.h"
#include "core/rules/runtime/objects.h"
#include "core/rules/runtime/text/format.h"
#include "core/rules/runtime/text/strings.h"
#include "core/rules/syntax/source.h"

namespace zermelo::rules {
namespace {

bool IsTypeOrUnion(Word value) {
  if (Is(value, Object::Kind::kTuple) && !ItemsOf(value).empty()) value = ItemsOf(value)[0];
  return HasTag(value, Tag::kClass);
}

// It is a tuple of the classes, which is what isinstance takes.
Word UnionOfTypes(Runtime& runtime, Word a, Word b) {
  Object& classes = NewSequence(runtime, ObjectForm(Object::Kind::kList), 0);
  for (const Word side : {a, b}) {
    if (side != kNone && !IsTypeOrUnion(side)) return kUnset;
    for (const Word type :
         IsObject(side) ? std::span<const Word>(ItemsOf(side)) : std::span(&side, 1)) {
      Append(runtime, classes, type == kNone ? WordOf(Class::kNoneType) : type);
    }
  }
  return NewObject(runtime, Object::Kind::kTuple, classes.span());
}

struct OperatorMethods {
  std::string_view plain;
  std::string_view reflected;
  std::string_view in_place;
};

const OperatorMethods& MethodsOfOperator(Operator operation) {
  static constexpr auto kMethods = std::to_array<OperatorMethods>({
      {"__add__", "__radd__", "__iadd__"},
      {"__sub__", "__rsub__", "__isub__"},
      {"__mul__", "__rmul__", "__imul__"},
      {"__floordiv__", "__rfloordiv__", "__ifloordiv__"},
      {"__mod__", "__rmod__", "__imod__"},
      {"__and__", "__rand__", "__iand__"},
      {"__or__", "__ror__", "__ior__"},
      {"__xor__", "__rxor__", "__ixor__"},
      {"__lshift__", "__rlshift__", "__ilshift__"},
      {"__rshift__", "__rrshift__", "__irshift__"},
      {"__pow__", "__rpow__", "__ipow__"},
      {"__truediv__", "__rtruediv__", "__itruediv__"},
  });
  static_assert(kMethods.size() == kOperatorSymbols.size());
  return kMethods[static_cast<size_t>(operation)];
}

std::optional<Combination> CombinationOfOperator(Operator operation) {
  if (operation == Operator::kOr) return Combination::kUnion;
  if (operation == Operator::kAnd) return Combination::kIntersection;
  if (operation == Operator::kSubtract) return Combination::kDifference;
  if (operation == Operator::kXor) return Combination::kSymmetricDifference;
  return std::nullopt;
}

bool IsCounterOperator(Operator operation) {
  return operation == Operator::kAdd || operation == Operator::kSubtract ||
         operation == Operator::kOr || operation == Operator::kAnd;
}

// A new Counter, with only the positive counts. The keys of `a` come first.
Word OperateOnCounters(Runtime& runtime, Operator operation, Word a, Word b) {
  const Nested nested(runtime);
  const Word result = NewDict(runtime, Class::kCounter);
  const auto put = [&](Word key, Word x, Word y) {
    const bool picks = operation == Operator::kOr || operation == Operator::kAnd;
    Word count = picks ? x : Operate(runtime, static_cast<int64_t>(operation), x, y);
    if (picks && Less(runtime, x, y) == (operation == Operator::kOr)) count = y;
    if (Less(runtime, Small(0), count)) DictPut(runtime, result, key, count);
  };
  ForEachEntry(a, [&](Word key, Word count) { put(key, count, CountIn(runtime, b, key)); });
  ForEachEntry(b, [&](Word key, Word count) {
    if (DictFind(runtime, a, key) == kUnset) put(key, Small(0), count);
  });
  return result;
}

// The functions from here to OperateOnPlain give kUnset for what they cannot do.

Word OperateOnDicts(Runtime& runtime, Operator operation, Word a, Word b) {
  if (IsCounter(a) && IsCounter(b) && IsCounterOperator(operation)) {
    return OperateOnCounters(runtime, operation, a, b);
  }
  if (operation != Operator::kOr) return kUnset;
  const Word model = ObjectOf(a).subclass == Class::kDefaultDict ? a : b;
  const Word result = ObjectOf(model).subclass == Class::kDefaultDict
                          ? NewDict(runtime, Class::kDefaultDict, DictFactory(model))
                          : NewDict(runtime);
  DictUpdate(runtime, result, a);
  DictUpdate(runtime, result, b);
  return result;
}

// A view combines with any iterable, and gives a plain set.
Word OperateOnSets(Runtime& runtime, Operator operation, Word a, Word b) {
  const std::optional<Combination> how = CombinationOfOperator(operation);
  if (!how) return kUnset;
  if (!IsDictView(a) && !IsDictView(b)) return kUnset;
  const Word left = NewSet(runtime, a, WordOf(Class::kSet));
  return MergeSets(runtime, *how, left, AsSet(runtime, b));
}

Word OperateOnSequence(Runtime& runtime, Operator operation, Word sequence, Word other) {
  const auto is_deque = [](Word value) { return ObjectOf(value).subclass == Class::kDeque; };
  const bool is_alike = IsText(sequence)
                            ? IsText(other)
                            : IsListOrTuple(other) && is_deque(sequence) == is_deque(other);
  Word result = kUnset;
  if (operation == Operator::kAdd && is_alike) {
    result = WordOf(Concat(runtime, ObjectOf(sequence), ObjectOf(other)));
  } else if (operation == Operator::kMultiply && IsInt(other)) {
    result = Repeat(runtime, sequence, other);
  }
  if (result != kUnset && is_deque(sequence)) ObjectOf(result).subclass = Class::kDeque;
  return result;
}

Word OperateOnPlain(Runtime& runtime, Operator operation, Word a, Word b) {
  if (IsNumberOrComplex(a) && IsNumberOrComplex(b))
    return OperateOnNumbers(runtime, operation, a, b);
  if (IsSetLike(a) || IsSetLike(b)) return OperateOnSets(runtime, operation, a, b);
  if (IsListOrTuple(a) || IsText(a)) return OperateOnSequence(runtime, operation, a, b);
  if (operation == Operator::kMultiply && (IsListOrTuple(b) || IsText(b))) {
    return OperateOnSequence(runtime, operation, b, a);
  }
  if (IsDict(a) && IsDict(b)) return OperateOnDicts(runtime, operation, a, b);
  if (operation == Operator::kOr && (IsTypeOrUnion(a) || IsTypeOrUnion(b)))
    return UnionOfTypes(runtime, a, b);
  return kUnset;
}

std::string_view OperatorAdvice(Operator operation, Word a, Word b) {
  const auto either = [&](Object::Kind kind) { return Is(a, kind) || Is(b, kind); };
  if (either(Object::Kind::kText))
    return "; write an f-string, or convert with str(...) or int(...)";
  if (IsSet(a) || IsSet(b)) return "; write s | {x} to add a member and s - {x} to remove one";
  if (HasTag(a, Tag::kOutcome) || HasTag(b, Tag::kOutcome)) {
    return "; outcomes are not numbers: write WIN if ... else LOSS";
  }
  if (either(Object::Kind::kRange)) return "; convert the range with list(...)";
  if (either(Object::Kind::kCoroutine)) return "; convert the generator with list(...)";
  if (!IsListOrTuple(a) && !IsListOrTuple(b)) return "";
  if (operation != Operator::kAdd) return "; work on each item in a comprehension";
  if (IsListOrTuple(a) && IsListOrTuple(b)) return "; convert the deque with list(...)";
  return either(Object::Kind::kList) ? "; write items + [x] to add an item"
                                     : "; write items + (x,) to add an item";
}

// Changes `a` in place, or returns false if the operator does not.
bool UpdateInPlace(Runtime& runtime, Operator operation, Word a, Word b) {
  if (Is(a, Object::Kind::kList) && operation == Operator::kAdd) {
    RequireWritable(ObjectOf(a));
    Extend(runtime, a, WordOf(Listed(runtime, b)));
  } else if (Is(a, Object::Kind::kList) && operation == Operator::kMultiply) {
    Refill(runtime, a, Repeat(runtime, a, ExpectInt(runtime, b, "the number of repeats")));
  } else if (IsCounter(a) && IsDict(b) && IsCounterOperator(operation)) {
    const Word result = OperateOnCounters(runtime, operation, a, b);
    DictClear(a);
    DictUpdate(runtime, a, result);
  } else if (IsDict(a) && operation == Operator::kOr) {
    DictUpdate(runtime, a, b);
  } else {
    return false;
  }
  return true;
}

}  // namespace

void RefuseNoneOperand(Word value) {
  if (value != kNone) return;
  throw Fault(
      "a value here is None; test it with 'is None' first, or return a value on every path");
}

void FailOperand(const Runtime& runtime, Word value, std::string_view complaint) {
  RefuseNoneOperand(value);
  throw Fault(fmt::format("{} {}", TypeName(runtime, value), complaint));
}

Word ConvertToInt(Runtime& runtime, Word value, Word what) {
  const Word plain = Plain(runtime, value);
  return IsInt(plain) ? plain : ExpectInt(runtime, value, ToUtf8(what));
}

Word OperateOnAnything(Runtime& runtime, Operator operation, Word a, Word b) {
  if (const std::optional<Combination> how = CombinationOfOperator(operation);
      how && IsSet(a) && IsSet(b)) {
    return MergeSets(runtime, *how, a, b);
  }
  const OperatorMethods& methods = MethodsOfOperator(operation);
  Word result = HasDefinedClass(a) ? CallSpecial(runtime, a, methods.plain, {b}) : kUnset;
  if (result != kUnset) return result;
  const Word x = Plain(runtime, a);
  if (operation == Operator::kModulo && IsText(x)) return FormatWithPercent(runtime, x, b);
  if (HasDefinedClass(b) && ClassOf(runtime, a) != ClassOf(runtime, b)) {
    result = CallSpecial(runtime, b, methods.reflected, {a});
  }
  if (result == kUnset) result = OperateOnFlags(runtime, operation, a, b);
  if (result == kUnset) result = OperateOnPlain(runtime, operation, x, Plain(runtime, b));
  if (result == kUnset) result = OperateOnAutos(runtime, operation, a, b);
  if (result == kUnset) {
    RefuseNoneOperand(a);
    RefuseNoneOperand(b);
    throw Fault(fmt::format("'{}' cannot combine {} and {}{}",
                            kOperatorSymbols[static_cast<size_t>(operation)], TypeName(runtime, a),
                            TypeName(runtime, b), OperatorAdvice(operation, a, b)));
  }
  const bool is_logical = operation >= Operator::kAnd && operation <= Operator::kXor &&
                          HasTag(a, Tag::kBool) && HasTag(b, Tag::kBool);
  return is_logical ? Bool(result != 0) : result;
}

Word Update(Runtime& runtime, Word operation, Word a, Word b, Word may_replace) {
  const auto how = static_cast<Operator>(SmallValue(operation));
  if (HasDefinedClass(a)) {
    const Word result = CallSpecial(runtime, a, MethodsOfOperator(how).in_place, {b});
    if (result != kUnset) return result;
  } else if (IsSet(a) && IsSet(b)) {
    const std::optional<Combination> combination = CombinationOfOperator(how);
    const bool is_frozen = IsObject(a) && ObjectOf(a).subclass == Class::kFrozenSet;
    const bool is_writable = IsObject(a) && ObjectOf(a).access == Object::Access::kWritable;
    if (combination && !is_frozen && (is_writable || may_replace != kTrue)) {
      MergeIntoSet(runtime, *combination, a, b);
      return a;
    }
  } else if (IsObject(a) && UpdateInPlace(runtime, how, a, b)) {
    return a;
  }
  return Operate(runtime, SmallValue(operation), a, b);
}

Word OperateOnOne(Runtime& runtime, Word sign, Word value) {
  const auto symbol = static_cast<char>(SmallValue(sign));
  if (HasDefinedClass(value)) {
    const std::string_view sign_method = symbol == '-' ? "__neg__" : "__pos__";
    const Word result = CallSpecial(runtime, value, symbol == '~' ? "__invert__" : sign_method);
    if (result != kUnset) return result;
    if (symbol == '~' && IsFlag(runtime, value)) return InvertFlag(runtime, value);
  }
  if (symbol == '~' && IsRecord(value, Class::kAuto))
    return OperateOnAutos(runtime, Operator::kSubtract, Small(-1), value);
  const Word plain = Plain(runtime, value);
  if (IsNumberOrComplex(plain) && symbol == '+') return plain;
  if (IsInt(plain)) return Subtract(runtime, Small(symbol == '-' ? 0 : -1), plain);
  if (IsFloat(plain) && symbol == '-') return NewFloat(runtime, -FloatValue(plain));
  if (IsFraction(plain) && symbol == '-')
    return OperateOnRationals(runtime, Operator::kSubtract, Small(0), plain);
  if (IsComplex(plain) && symbol == '-') {
    return NewComplex(runtime, -ToDouble(RealPart(plain)), -ToDouble(ImaginaryPart(plain)));
  }
  if (IsCounter(plain) && symbol != '~') {
    return OperateOnCounters(runtime, symbol == '-' ? Operator::kSubtract : Operator::kAdd,
                             NewDict(runtime), plain);
  }
  FailOperand(runtime, value, fmt::format("cannot take a '{}' before it", symbol));
}

}  // namespace zermelo::rules
