#include "core/rules/runtime/objects.h"

#include <fmt/core.h>

#include "core/base/budget.h"
#include "core/rules/limits.h"
#include "core/rules/runtime/classes/class_table.h"
#include "core/rules/runtime/classes/enums.h"
#include "core/rules/runtime/classes/state_class.h"
#include "core/rules/runtime/numbers/fractions.h"
#include "core/rules/runtime/numbers/integers.h"
#include "core/rules/runtime/text/strings.h"
#include "core/rules/syntax/source.h"

namespace zermelo::rules {
namespace {

// The class of an object that has no subclass.
Class ClassOfObjectKind(Object::Kind kind) {
  using enum Object::Kind;
  switch (kind) {
    case kBigInt:
      return Class::kInt;
    case kFloat:
      return Class::kFloat;
    case kText:
      return Class::kStr;
    case kList:
      return Class::kList;
    case kTuple:
      return Class::kTuple;
    case kSet:
    case kSplitSet:
      return Class::kSet;
    case kRange:
      return Class::kRange;
    case kMove:
      return Class::kMove;
    case kDict:
      return Class::kDict;
    case kFunction:
      return Class::kFunction;
    case kCoroutine:
      return Class::kGenerator;
    default:
      return Class::kObject;
  }
}

// The nearest built-in class of an object or a small set.
Class BuiltinClassOfObject(Word value) {
  if (IsSmallSet(value)) return Class::kSet;
  const Object& object = ObjectOf(value);
  const bool says_more = object.subclass != Class::kObject && object.subclass < Class::kNegative;
  return says_more ? object.subclass : ClassOfObjectKind(object.kind);
}

[[noreturn, gnu::cold]] void FailUnchangeableValue(Word value) {
  if (Is(value, Object::Kind::kState)) FailStateIsReadOnly();
  const Class type = BuiltinClassOfObject(value);
  const std::string_view name = kBuiltinClassNames[static_cast<size_t>(type)];
  if (type == Class::kTuple || type == Class::kRange) {
    throw Fault(
        fmt::format("a {} cannot be changed; change a copy made with list(...), or use put", name));
  }
  if (type == Class::kStr) {
    throw Fault("a string cannot be changed; change a copy made with list(...), and join it");
  }
  if (type == Class::kFrozenSet) {
    throw Fault("a frozenset cannot be changed; change a copy made with set(...), or use | and -");
  }
  if (IsObject(value) && ObjectOf(value).access == Object::Access::kPermanent) {
    throw Fault(fmt::format(
        "this {} is a top-level value, which is read-only during play, as rules must be functions "
        "of the position; change a copy, or for a memo put @cache on the function",
        name));
  }
  const bool copies_when_called = type != Class::kObject && type != Class::kDefaultDict;
  throw Fault(fmt::format(
      "this {} is part of a State field or of a cached result, and those are read-only; change a "
      "copy, made with {}(...) or deepcopy(...)",
      name, copies_when_called ? name : "copy"));
}

}  // namespace

Nested::Nested(Runtime& runtime) : runtime_(runtime) {
  runtime.budget.Poll();
  if (runtime.nesting >= kMostValueDepth) {
    throw Fault(fmt::format("this would pass the limit of {} values, or calls of special methods "
                            "and key functions, inside one another",
                            kMostValueDepth),
                Reason::kLimitPassed);
  }
  ++runtime.nesting;
}

Class ClassOf(const Runtime& runtime, Word value) {
  if (IsImmediate(value)) return Class::kInt;
  if (IsSmallSet(value)) return Class::kSet;
  if (IsObject(value)) {
    const Object& object = ObjectOf(value);
    if (object.kind == Object::Kind::kState) return StateClass(runtime);
    return IsFileClass(object.subclass) ? object.subclass : BuiltinClassOfObject(value);
  }
  if (value == kNone) return Class::kNoneType;
  if (HasTag(value, Tag::kBool)) return Class::kBool;
  if (HasTag(value, Tag::kOutcome)) return Class::kOutcome;
  if (HasTag(value, Tag::kClass)) return Class::kType;
  return HasTag(value, Tag::kBuiltin) ? Class::kFunction : Class::kObject;
}

std::string ClassName(const Runtime& runtime, Class type) {
  if (IsFileClass(type)) return ToUtf8(EntryOfClass(runtime, type).name);
  return std::string(kBuiltinClassNames[static_cast<size_t>(type)]);
}

std::string TypeName(const Runtime& runtime, Word value) {
  if (value == kNone) return "None";
  return Is(value, Object::Kind::kState) ? "State" : ClassName(runtime, ClassOf(runtime, value));
}

bool IsSubclass(const Runtime& runtime, Class type, Class base) {
  if (type == base || base == Class::kObject) return true;
  if (IsFileClass(type)) {
    const ClassEntry& entry = EntryOfClass(runtime, type);
    return entry.mixin == WordOf(base) ||
           IsSubclass(runtime, ClassInWord(IsFileClass(base) ? entry.base : entry.root), base);
  }
  switch (type) {
    case Class::kBool:
      return base == Class::kInt;
    case Class::kCounter:
    case Class::kDefaultDict:
      return base == Class::kDict;
    case Class::kIntEnum:
      return base == Class::kEnum || base == Class::kInt;
    case Class::kStrEnum:
      return base == Class::kEnum || base == Class::kStr;
    case Class::kFlag:
      return base == Class::kEnum;
    case Class::kIntFlag:
      return base == Class::kEnum || base == Class::kFlag || base == Class::kInt;
    default:
      return false;
  }
}

Word Plain(const Runtime& runtime, Word value) {
  if (HasTag(value, Tag::kBool)) return Small(static_cast<int64_t>(NumberOf(value)));
  if (!Is(value, Object::Kind::kInstance) || !IsFileClass(ObjectOf(value).subclass)) return value;
  const ClassEntry& entry = EntryOfClass(runtime, ObjectOf(value).subclass);
  const bool is_mixed = entry.flavour() == Flavour::kEnum && entry.mixin != WordOf(Class::kObject);
  return is_mixed ? ValueOfEnumMember(value) : value;
}

void FailType(const Runtime& runtime, std::string_view what, std::string_view wanted, Word value) {
  if (wanted == "an int" && IsFraction(value)) {
    throw Fault(fmt::format(
        "{} must be an int, not the Fraction {}/{}; round it, or multiply by a common denominator",
        what, Brief(ToInteger(Numerator(value))), Brief(ToInteger(Denominator(value)))));
  }
  if (wanted == "a number" && IsRecord(value, Class::kComplex)) wanted = "a real number";
  const bool may_round = wanted == "an int" && Is(value, Object::Kind::kFloat);
  throw Fault(fmt::format("{} must be {}, not {}{}", what, wanted, TypeName(runtime, value),
                          may_round ? "; write // or int(...)" : ""));
}

Word ExpectInt(const Runtime& runtime, Word value, std::string_view what) {
  const Word plain = Plain(runtime, value);
  if (!IsRational(plain) || Denominator(plain) != Small(1))
    FailType(runtime, what, "an int", value);
  return Numerator(plain);
}

Word ExpectText(const Runtime& runtime, Word value, std::string_view what) {
  const Word plain = Plain(runtime, value);
  if (!IsText(plain)) FailType(runtime, what, "a string", value);
  return plain;
}

void RequireChangeable(Word value) {
  using enum Object::Kind;
  if (!IsObject(value)) FailUnchangeableValue(value);
  const Object& object = ObjectOf(value);
  const bool is_immutable = object.kind == kTuple || object.kind == kText ||
                            object.kind == kRange || object.kind == kState ||
                            object.subclass == Class::kFrozenSet;
  if (is_immutable || object.access != Object::Access::kWritable) FailUnchangeableValue(value);
}

Word NewObject(Runtime& runtime, Object::Kind kind, std::span<const Word> items, Class subclass) {
  Object& object = runtime.heap.Copy(kind, items);
  object.subclass = subclass;
  return WordOf(object);
}

Word NewTuple(Runtime& runtime, std::initializer_list<Word> items) {
  return NewObject(runtime, Object::Kind::kTuple, items);
}

Word NewRecord(Runtime& runtime, Class type, std::initializer_list<Word> items) {
  return NewObject(runtime, Object::Kind::kRecord, items, type);
}

bool IsRecord(Word value, Class type) {
  return Is(value, Object::Kind::kRecord) && ObjectOf(value).subclass == type;
}

}  // namespace zermelo::rules
