// An attribute is sought in the value itself, then in its class and the bases of that, and last
// among the built-in methods. Python asks a property before the instance, but assignments go to the
// property, so the instance never has an attribute of that name.

#include "core/rules/runtime/classes/attributes.h"

#include <fmt/core.h>

#include <array>
#include <string>
#include <vector>

#include "core/base/text.h"
#include "core/rules/ir/program.h"
#include "core/rules/runtime/call_arguments.h"
#include "core/rules/runtime/calls.h"
#include "core/rules/runtime/classes/class_table.h"
#include "core/rules/runtime/classes/flags.h"
#include "core/rules/runtime/classes/state_class.h"
#include "core/rules/runtime/containers/dicts.h"
#include "core/rules/runtime/library/registry.h"
#include "core/rules/runtime/numbers/numbers.h"
#include "core/rules/runtime/objects.h"
#include "core/rules/runtime/regex/matches.h"
#include "core/rules/runtime/text/strings.h"
#include "core/rules/syntax/source.h"

namespace zermelo::rules {
namespace {

constexpr auto kRangeAttributeNames = std::to_array<std::string_view>({"start", "stop", "step"});

bool HasNamedTupleMethods(Flavour flavour) {
  return flavour == Flavour::kNamedTuple || flavour == Flavour::kState;
}

Word BuiltinMethodOfClass(const Runtime& runtime, int64_t methods, Class type) {
  if (!IsFileClass(type)) return MethodOf(methods, type);
  const ClassEntry& entry = EntryOfClass(runtime, type);
  if (HasNamedTupleMethods(entry.flavour())) return MethodOf(methods, Class::kNamedTuple);
  return MethodOf(methods, ClassInWord(entry.mixin));
}

// `self` is kUnset if it is read through the class.
Word BoundBuiltinMethod(Runtime& runtime, Word self, Class type, Word name, Word methods) {
  const int64_t row = methods == kUnset ? MethodsNamed(ToUtf8(name)) : SmallValue(methods);
  const Word method = BuiltinMethodOfClass(runtime, row, type);
  if (method == kUnset) return kUnset;
  const BuiltinEntry::Receiver receiver = EntryOfBuiltin(method).receiver;
  if (receiver == BuiltinEntry::Receiver::kClass) self = WordOf(type);
  if (receiver == BuiltinEntry::Receiver::kNothing || self == kUnset) return method;
  return NewRecord(runtime, Class::kBoundMethod, {method, self});
}

// What the value itself holds. Its class is one of the file's.
Word StoredAttribute(const Runtime& runtime, Word value, Class type, Word name) {
  if (Is(value, Object::Kind::kInstance)) {
    const Word* found = FindNamed(AttributesOf(value), name);
    return found == nullptr ? kUnset : *found;
  }
  const std::span<const Word> names = FieldNames(runtime, type);
  const size_t at = IndexOfName(names, name);
  const bool is_there = at < ObjectOf(value).size && (at < names.size() || NameIs(name, "turn"));
  return is_there ? ItemsOf(value)[at] : kUnset;
}

// What a class and its instances share. `self` is kUnset for the class.
Word SharedAttribute(Runtime& runtime, Word self, Class type, Word name, Word methods) {
  if (!IsFileClass(type)) return BoundBuiltinMethod(runtime, self, type, name, methods);
  const Word defined = FindInClass(runtime, type, name);
  if (defined != kUnset) return BindAttribute(runtime, defined, self, type);
  const ClassEntry& entry = EntryOfClass(runtime, type);
  if (const Word* member = FindNamed(ItemsOf(entry.named_members), name)) return *member;
  if (HasNamedTupleMethods(entry.flavour()) && NameIs(name, "_fields")) {
    return NewObject(runtime, Object::Kind::kTuple, ItemsOf(entry.field_names));
  }
  return BoundBuiltinMethod(runtime, self, type, name, methods);
}

Word AttributeOfClassValue(Runtime& runtime, Class type, Word name, Word methods) {
  const Word shared = SharedAttribute(runtime, kUnset, type, name, methods);
  if (shared != kUnset) return shared;
  if (NameIs(name, "__name__")) return FromUtf8(runtime.heap, ClassName(runtime, type));
  const Flavour flavour = FlavourOf(runtime, type);
  if (flavour == Flavour::kEnum && NameIs(name, "__members__")) {
    return DictOf(runtime, NewObject(runtime, Object::Kind::kTuple,
                                     ItemsOf(EntryOfClass(runtime, type).named_members)));
  }
  if (flavour != Flavour::kState) return kUnset;
  const std::span<const Word> names = FieldNames(runtime, type);
  const size_t at = IndexOfName(names, name);
  return at < names.size() ? StartOfStateField(runtime, at) : kUnset;
}

// The class of `self`, or `self` itself in a class method.
Class ClassSeenBySuper(const Runtime& runtime, Word self) {
  return HasTag(self, Tag::kClass) ? ClassInWord(self) : ClassOf(runtime, self);
}

Word AttributeOfSuper(Runtime& runtime, Word super, Word name, Word methods) {
  const Word base = EntryOfClass(runtime, ClassInWord(ItemsOf(super)[0])).base;
  const Class type = ClassSeenBySuper(runtime, ItemsOf(super)[1]);
  const Word self = HasTag(ItemsOf(super)[1], Tag::kClass) ? kUnset : ItemsOf(super)[1];
  const Word defined = FindInClass(runtime, ClassInWord(base), name);
  if (defined != kUnset) return BindAttribute(runtime, defined, self, type);
  return BoundBuiltinMethod(runtime, self, type, name, methods);
}

// The attributes of built-in values that are not methods.
Word DataAttributeOfBuiltin(Runtime& runtime, Word value, Class type, Word name) {
  if (const Word number = Plain(runtime, value); IsNumberOrComplex(number)) {
    if (const Word part = PartOfNumber(runtime, number, name); part != kUnset) return part;
  }
  if (type == Class::kRange) {
    for (size_t i = 0; i < kRangeAttributeNames.size(); ++i) {
      if (NameIs(name, kRangeAttributeNames[i])) return ItemsOf(value)[i];
    }
  }
  if (IsFlagClass(runtime, type) && NameIs(name, "name")) return NameOfFlag(runtime, value);
  if (type == Class::kField && NameIs(name, "name")) return FieldEntryOf(value).name;
  if (type == Class::kPattern && NameIs(name, "pattern")) return PatternOf(value).source;
  if (type == Class::kPattern && NameIs(name, "groups")) return PatternOf(value).groups;
  if (type == Class::kMatch && NameIs(name, "string")) return ItemsOf(value)[kTextOfMatch];
  if (type == Class::kDefaultDict && NameIs(name, "default_factory")) return DictFactory(value);
  if (type == Class::kFunction && NameIs(name, "__name__")) {
    const bool is_builtin = HasTag(value, Tag::kBuiltin);
    return FromUtf8(runtime.heap,
                    (is_builtin ? ParametersOf(value) : *FunctionOf(value).parameters).function);
  }
  return NameIs(name, "__class__") ? WordOf(type) : kUnset;
}

std::vector<std::string> KnownAttributeNames(const Runtime& runtime, Word value, Class type) {
  std::vector<std::string> known;
  if (Is(value, Object::Kind::kInstance)) {
    AppendSpellings(AttributesOf(value), 2, known);
  } else if (!HasTag(value, Tag::kClass)) {
    AppendSpellings(FieldNames(runtime, type), 1, known);
  }
  if (Is(value, Object::Kind::kState)) known.emplace_back("turn");
  for (Class at = type; IsFileClass(at); at = ClassInWord(EntryOfClass(runtime, at).base)) {
    AppendSpellings(ItemsOf(EntryOfClass(runtime, at).attributes), 2, known);
    AppendSpellings(ItemsOf(EntryOfClass(runtime, at).named_members), 2, known);
  }
  for (const Builtin& builtin : Library()) {
    const std::string_view method = builtin.name.substr(builtin.name.find('.') + 1);
    if (BuiltinMethodOfClass(runtime, MethodsNamed(method), type) == FindBuiltin(builtin.name)) {
      known.emplace_back(method);
    }
  }
  return known;
}

[[noreturn]] void FailMissingAttribute(const Runtime& runtime, Word value, Word name) {
  if (value == kNone) {
    throw Fault(
        "a value here is None; test it with 'is None' first, or return a value on every path");
  }
  const Class type = ClassSeenBySuper(runtime, value);
  const std::string typed = ToUtf8(name);
  throw Fault::Raised(
      "AttributeError",
      fmt::format("{} has no attribute {}{}", ClassName(runtime, type), Quote(typed),
                  DidYouMean(typed, KnownAttributeNames(runtime, value, type))));
}

[[noreturn]] void FailToSetAttribute(const Runtime& runtime, Word value, Word name) {
  if (value == kNone) FailMissingAttribute(runtime, value, name);
  if (Is(value, Object::Kind::kState)) FailStateIsReadOnly();
  const Class type = ClassSeenBySuper(runtime, value);
  if (type == Class::kFunction) {
    throw Fault("a function's attributes cannot be set; keep the value in a variable or a dict");
  }
  if (FlavourOf(runtime, type) == Flavour::kNamedTuple) {
    throw Fault(fmt::format("{} is a named tuple, which cannot be changed; use _replace({}=...)",
                            ClassName(runtime, type), ToUtf8(name)));
  }
  throw Fault(fmt::format("the attribute {} of {} cannot be set", Quote(ToUtf8(name)),
                          ClassName(runtime, type)));
}

void SetAttributeOfClass(Runtime& runtime, Class type, Word name, Word attribute) {
  if (!IsFileClass(type)) FailToSetAttribute(runtime, WordOf(type), name);
  const ClassEntry& entry = ChangeableEntry(runtime, type);
  const std::span<const Word> fields = ItemsOf(entry.field_names);
  if (FindNamed(ItemsOf(entry.named_members), name) != nullptr ||
      (HasNamedTupleMethods(entry.flavour()) && IndexOfName(fields, name) < fields.size())) {
    FailToSetAttribute(runtime, WordOf(type), name);
  }
  PutNamed(runtime, entry.attributes, name, attribute);
}

// A subclass that is no dataclass itself may have other attributes, which can change.
bool IsFrozenAttribute(const ClassEntry& entry, Word name) {
  if (!entry.has(ClassEntry::kFrozen)) return false;
  const std::span<const Word> fields = ItemsOf(entry.field_names);
  return entry.has(ClassEntry::kDecorated) || IndexOfName(fields, name) < fields.size();
}

bool IsInstanceOfFileClass(Word value) {
  return Is(value, Object::Kind::kInstance) && IsFileClass(ObjectOf(value).subclass);
}

}  // namespace

Class LenderOfMethods(const Runtime& runtime, Class type, Class owner) {
  const ClassEntry& entry = EntryOfClass(runtime, type);
  const bool is_named_tuple = owner == Class::kNamedTuple && HasNamedTupleMethods(entry.flavour());
  return is_named_tuple ? owner : ClassInWord(entry.mixin);
}

Word BindAttribute(Runtime& runtime, Word attribute, Word self, Class type) {
  if (Is(attribute, Object::Kind::kFunction) || IsRecord(attribute, Class::kInitializer)) {
    return self == kUnset ? attribute : NewRecord(runtime, Class::kBoundMethod, {attribute, self});
  }
  if (IsRecord(attribute, Class::kProperty) && self != kUnset) {
    return CallValue(runtime, ItemsOf(attribute)[0], {self});
  }
  if (IsRecord(attribute, Class::kClassMethod)) {
    return NewRecord(runtime, Class::kBoundMethod, {ItemsOf(attribute)[0], WordOf(type)});
  }
  return IsRecord(attribute, Class::kStaticMethod) ? ItemsOf(attribute)[0] : attribute;
}

Word FindAttribute(Runtime& runtime, Word value, Word name, Word methods) {
  const Class type = ClassOf(runtime, value);
  Word found = IsFileClass(type) ? StoredAttribute(runtime, value, type, name) : kUnset;
  if (found != kUnset) return found;
  if (type == Class::kType) {
    found = AttributeOfClassValue(runtime, ClassInWord(value), name, methods);
  } else if (type == Class::kSuper) {
    found = AttributeOfSuper(runtime, value, name, methods);
  } else {
    found = SharedAttribute(runtime, value, type, name, methods);
  }
  return found != kUnset ? found : DataAttributeOfBuiltin(runtime, value, type, name);
}

Word GetAttribute(Runtime& runtime, Word value, Word name, Word methods) {
  const Word found = FindAttribute(runtime, value, name, methods);
  if (found == kUnset) FailMissingAttribute(runtime, value, name);
  return found;
}

void PutAttribute(Runtime& runtime, Word instance, Word name, Word value) {
  PutNamed(runtime, instance, name, value);
}

void AssignAttribute(Runtime& runtime, Word value, Word name, Word attribute) {
  const Class type = ClassOf(runtime, value);
  const Word defined = FindInClass(runtime, type, name);
  if (IsRecord(defined, Class::kProperty)) {
    const Word setter = ItemsOf(defined)[1];
    if (setter == kNone) {
      throw Fault(fmt::format("the property {} of {} has no setter", Quote(ToUtf8(name)),
                              ClassName(runtime, type)));
    }
    CallValue(runtime, setter, {value, attribute});
    return;
  }
  if (!IsInstanceOfFileClass(value) || NameIs(name, "__class__") ||
      (FlavourOf(runtime, type) == Flavour::kEnum &&
       (NameIs(name, "name") || NameIs(name, "value") || NameIs(name, "_value_")))) {
    FailToSetAttribute(runtime, value, name);
  }
  PutNamed(runtime, value, name, attribute);
}

Word SetAttribute(Runtime& runtime, Word value, Word name, Word attribute) {
  if (HasTag(value, Tag::kClass)) {
    SetAttributeOfClass(runtime, ClassInWord(value), name, attribute);
    return kNone;
  }
  if (IsInstanceOfFileClass(value) &&
      IsFrozenAttribute(EntryOfClass(runtime, ObjectOf(value).subclass), name)) {
    throw Fault(fmt::format("{} is frozen; make a changed copy with replace(..., {}=...)",
                            TypeName(runtime, value), ToUtf8(name)));
  }
  AssignAttribute(runtime, value, name, attribute);
  return kNone;
}

Word FindSpecial(const Runtime& runtime, Word value, std::string_view name) {
  if (!IsObject(value)) return kUnset;
  const Object& object = ObjectOf(value);
  return FindInClass(
      runtime, object.kind == Object::Kind::kState ? StateClass(runtime) : object.subclass, name);
}

Word CallSpecial(Runtime& runtime, Word value, std::string_view name,
                 std::initializer_list<Word> arguments) {
  Word method = FindSpecial(runtime, value, name);
  if (method == kUnset) return kUnset;
  if (method == kNone) {
    throw Fault(fmt::format("{} has set {} to None", TypeName(runtime, value), name));
  }
  CallArguments given = {.positional = arguments};
  if (Is(method, Object::Kind::kFunction)) {
    given.self = value;
  } else {
    method = BindAttribute(runtime, method, value, ClassOf(runtime, value));
  }
  const Word result = CallWithArguments(runtime, method, given);
  return HasTag(result, Tag::kSignal) ? kUnset : result;  // NotImplemented is a signal.
}

}  // namespace zermelo::rules
