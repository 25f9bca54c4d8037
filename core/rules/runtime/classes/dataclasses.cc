#include "core/rules/runtime/classes/dataclasses.h"

#include <fmt/core.h>

#include <string_view>

#include "core/base/text.h"
#include "core/rules/runtime/calls.h"
#include "core/rules/runtime/classes/attributes.h"
#include "core/rules/runtime/classes/class_table.h"
#include "core/rules/runtime/classes/construction.h"
#include "core/rules/runtime/containers/dicts.h"
#include "core/rules/runtime/library/copying.h"
#include "core/rules/runtime/objects.h"
#include "core/rules/runtime/text/strings.h"
#include "core/rules/syntax/source.h"

namespace zermelo::rules {
namespace {

void AddDataclassField(Runtime& runtime, Class type, Word name, bool keyword_only) {
  ClassEntry& entry = ChangeableEntry(runtime, type);
  const Word value = FindInClass(runtime, type, name);
  FieldEntry field = {.value = value};
  if (IsRecord(value, Class::kField)) {
    field = FieldEntryOf(value);
    PutNamed(runtime, entry.attributes, name, field.value);
  }
  field.name = name;
  if (field.keyword_only == kUnset) field.keyword_only = Bool(keyword_only);
  if (Is(field.value, Object::Kind::kList) || Is(field.value, Object::Kind::kDict) ||
      (IsObject(field.value) && ClassOf(runtime, field.value) == Class::kSet)) {
    throw Fault(fmt::format(
        "all instances would share the default of {}; write field(default_factory=lambda: ...)",
        Quote(ToUtf8(name))));
  }
  AddField(runtime, entry, field);
}

// The methods that @dataclass makes come before a base's, but not before the class's own.
void HideInheritedMethods(Runtime& runtime, Class type,
                          std::initializer_list<std::string_view> names) {
  const Word attributes = EntryOfClass(runtime, type).attributes;
  for (const std::string_view name : names) {
    if (FindNamed(ItemsOf(attributes), name) != nullptr) continue;
    if (FindInClass(runtime, type, name) == kUnset) continue;
    PutNamed(runtime, attributes, InternName(runtime, name), kUnset);
  }
}

Word FieldsAsPlainData(Runtime& runtime, Word value, Class type, bool as_dict) {
  const std::span<const Word> names = FieldNames(runtime, type);
  const Word result = as_dict ? NewDict(runtime) : NewObject(runtime, Object::Kind::kTuple, names);
  for (size_t i = 0; i < names.size(); ++i) {
    const Word item = DataclassAsPlainData(runtime, FieldOfValue(runtime, value, i), as_dict);
    if (as_dict) {
      DictPut(runtime, result, names[i], item);
    } else {
      ItemsOf(result)[i] = item;
    }
  }
  return result;
}

}  // namespace

void MakeDataclass(Runtime& runtime, Word type, const DataclassOptions& options) {
  if (!HasTag(type, Tag::kClass)) FailType(runtime, "what @dataclass is put on", "a class", type);
  const Class decorated = ClassInWord(type);
  const Flavour flavour = FlavourOf(runtime, decorated);
  if (flavour == Flavour::kState) return;
  if (flavour != Flavour::kPlain && flavour != Flavour::kDataclass) {
    throw Fault(fmt::format("{} cannot be a dataclass, as it is built in, an enum or a named tuple",
                            ClassName(runtime, decorated)));
  }
  ClassEntry& entry = ChangeableEntry(runtime, decorated);
  if (entry.has(ClassEntry::kHasInstances) || entry.has(ClassEntry::kDecorated)) {
    throw Fault("put @dataclass on a class once, where it is defined");
  }
  if (options.order && !options.eq) throw Fault("a dataclass with order=True needs eq=True");
  if (entry.has(ClassEntry::kHasFields) && entry.has(ClassEntry::kFrozen) != options.frozen) {
    throw Fault("a dataclass and its base must both be frozen, or neither");
  }

  for (const Word name : ItemsOf(entry.annotated)) {
    AddDataclassField(runtime, decorated, name, options.kw_only);
  }
  entry.set(ClassEntry::kHasFields);
  entry.set(ClassEntry::kDecorated);
  if (options.frozen) entry.set(ClassEntry::kFrozen);
  if (options.repr) HideInheritedMethods(runtime, decorated, {"__repr__"});
  if (options.eq) {
    entry.set_flavour(Flavour::kDataclass);
    HideInheritedMethods(runtime, decorated, {"__eq__", "__hash__"});
  }
  if (options.order) {
    entry.set(ClassEntry::kOrdered);
    HideInheritedMethods(runtime, decorated, {"__lt__", "__le__", "__gt__", "__ge__"});
  }
  if (!options.init) return;
  RequireDefaultsLast(runtime, decorated);
  const Word init = InternName(runtime, "__init__");
  if (FindNamed(ItemsOf(entry.attributes), init) == nullptr) {
    PutNamed(runtime, entry.attributes, init, NewRecord(runtime, Class::kInitializer, {type}));
  }
}

void InitializeDataclass(Runtime& runtime, Class owner, Word self, const CallArguments& given) {
  const Class type = ClassOf(runtime, self);
  if (!Is(self, Object::Kind::kInstance) || !IsSubclass(runtime, type, owner) ||
      FlavourOf(runtime, type) == Flavour::kEnum) {
    FailType(runtime, "the first argument of __init__", "an instance of its class", self);
  }
  RequireChangeable(self);
  const std::span<const Word> names = FieldNames(runtime, owner);
  const ArgumentBuffer buffer(runtime, names.size());
  const std::span<Word> values = buffer.span();
  MatchFieldsOrDefaults(runtime, owner, given, values);
  for (size_t i = 0; i < names.size(); ++i) {
    if (values[i] == kUnset) continue;
    const std::span<Word> attributes = AttributesOf(self);
    if (2 * i < attributes.size() && attributes[2 * i] == names[i]) {
      attributes[2 * i + 1] = values[i];
    } else {
      AssignAttribute(runtime, self, names[i], values[i]);
    }
  }
  CallSpecial(runtime, self, "__post_init__");
}

Word DefaultOfField(Runtime& runtime, Word value) {
  if (!IsRecord(value, Class::kField)) return value;
  const FieldEntry& field = FieldEntryOf(value);
  return field.factory == kUnset ? field.value : CallValue(runtime, field.factory, {});
}

bool HasDataclassFields(const Runtime& runtime, Class type) {
  if (!IsFileClass(type)) return false;
  const ClassEntry& entry = EntryOfClass(runtime, type);
  return entry.has(ClassEntry::kHasFields) || entry.flavour() == Flavour::kState;
}

Word DataclassAsPlainData(Runtime& runtime, Word value, bool as_dict) {
  const Nested nested(runtime);
  const auto convert = [&](Word item) { return DataclassAsPlainData(runtime, item, as_dict); };
  const Class type = ClassOf(runtime, value);
  if (HasDataclassFields(runtime, type)) return FieldsAsPlainData(runtime, value, type, as_dict);
  if (IsListOrTuple(value)) {
    const Object& object = ObjectOf(value);
    const Word copy = NewObject(runtime, object.kind, object.span(), object.subclass);
    for (Word& item : ItemsOf(copy)) item = convert(item);
    return copy;
  }
  if (!Is(value, Object::Kind::kDict)) return DeepCopyOf(runtime, value);
  const Word copy = NewDict(runtime, ObjectOf(value).subclass, DictFactory(value));
  ForEachEntry(value, [&](Word key, Word item) {
    key = convert(key);
    DictPut(runtime, copy, key, convert(item));
  });
  return copy;
}

void RequireDefaultsLast(const Runtime& runtime, Class type) {
  bool follows_default = false;
  for (const Word record : ItemsOf(EntryOfClass(runtime, type).fields)) {
    const FieldEntry& field = FieldEntryOf(record);
    if (!field.is_positional()) continue;
    if (follows_default && !field.has_default()) {
      throw Fault(fmt::format("the field {} has no default, so put it before those that have one",
                              Quote(ToUtf8(field.name))));
    }
    follows_default = field.has_default();
  }
}

}  // namespace zermelo::rules
