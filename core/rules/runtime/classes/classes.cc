// The class statement.

#include "core/rules/runtime/classes/classes.h"

#include <fmt/core.h>

#include <array>
#include <string>

#include "core/rules/runtime/classes/class_table.h"
#include "core/rules/runtime/classes/enums.h"
#include "core/rules/runtime/classes/named_tuples.h"
#include "core/rules/runtime/classes/state_class.h"
#include "core/rules/runtime/hot/sequences.h"
#include "core/rules/runtime/objects.h"
#include "core/rules/syntax/source.h"

namespace zermelo::rules {
namespace {

// Special methods that Python would call and the runtime would not.
struct RefusedClassMember {
  std::string_view name;
  std::string_view advice;
};
constexpr auto kRefusedClassMembers = std::to_array<RefusedClassMember>({
    {"__new__", "use __init__ or a @classmethod"},
    {"__getattr__", "use @property"},
    {"__getattribute__", "use @property"},
    {"__setattr__", "use @property with a setter"},
    {"__get__", "use @property"},
    {"__set__", "use @property with a setter"},
    {"__set_name__", "use @property"},
    {"__init_subclass__", "use a class decorator"},
    {"_missing_", "use a @classmethod"},
    {"_generate_next_value_", "write the values out"},
    {"_ignore_", "define those names outside the class"},
});

// As in ClassEntry.
struct DeclaredBases {
  Class base = Class::kObject;
  Class root = Class::kObject;
  Class mixin = Class::kObject;
};

[[noreturn]] void FailBuiltinBase(const Runtime& runtime, Class base) {
  const std::string name = ClassName(runtime, base);
  throw Fault(
      fmt::format("a class cannot be based on {}; keep the {} in an attribute", name, name));
}

DeclaredBases SortDeclaredBases(const Runtime& runtime, Word bases) {
  DeclaredBases sorted;
  const auto take = [](Class& place, Class type) {
    if (place != Class::kObject) {
      throw Fault("a class can have only one base; keep the other in an attribute");
    }
    place = type;
  };
  for (const Word base : ItemsOf(bases)) {
    if (!HasTag(base, Tag::kClass)) FailType(runtime, "a base", "a class", base);
    const Class type = ClassInWord(base);
    if (IsFileClass(type)) {
      take(sorted.base, type);
    } else if (type >= Class::kNamedTuple) {
      take(sorted.root, type);
    } else if (type == Class::kInt || type == Class::kStr) {
      take(sorted.mixin, type);
    } else if (type != Class::kObject) {
      FailBuiltinBase(runtime, type);
    }
  }
  if (sorted.root == Class::kIntEnum || sorted.root == Class::kIntFlag) sorted.mixin = Class::kInt;
  if (sorted.root == Class::kStrEnum) sorted.mixin = Class::kStr;
  const bool is_enum =
      sorted.root >= Class::kEnum || FlavourOf(runtime, sorted.base) == Flavour::kEnum;
  if (sorted.mixin != Class::kObject && !is_enum) FailBuiltinBase(runtime, sorted.mixin);
  if (sorted.root == Class::kNamedTuple) sorted.mixin = Class::kTuple;
  return sorted;
}

void RequireExtensibleBase(const Runtime& runtime, const DeclaredBases& bases) {
  if (!IsFileClass(bases.base)) return;
  const ClassEntry& base = EntryOfClass(runtime, bases.base);
  const std::string name = ClassName(runtime, bases.base);
  if (base.flavour() == Flavour::kState) {
    throw Fault("a class cannot be based on State; put its methods in State");
  }
  if (ObjectOf(base.members).size > 0) {
    throw Fault(fmt::format("a class cannot be based on {}, an enum that has members", name));
  }
  const bool mixins_clash = bases.mixin != Class::kObject && base.mixin != WordOf(Class::kObject) &&
                            base.mixin != WordOf(bases.mixin);
  const bool is_only_methods = ObjectOf(base.fields).size == 0 &&
                               !base.has(ClassEntry::kHasFields) &&
                               base.flavour() != Flavour::kNamedTuple;
  if (mixins_clash || bases.root == Class::kNamedTuple ||
      (bases.root != Class::kObject && !is_only_methods)) {
    throw Fault(
        fmt::format("a class cannot be based on both {} and {}", name,
                    ClassName(runtime, bases.root == Class::kObject ? bases.mixin : bases.root)));
  }
}

void AddClassBody(Runtime& runtime, const ClassEntry& entry, std::span<const Word> members) {
  for (size_t i = 0; i < members.size(); i += 3) {
    const Word name = members[i];
    for (const RefusedClassMember& refused : kRefusedClassMembers) {
      if (!NameIs(name, refused.name)) continue;
      throw Fault(fmt::format("{} is not supported; {}", refused.name, refused.advice));
    }
    if (members[i + 1] != kUnset) PutNamed(runtime, entry.attributes, name, members[i + 1]);
    if (members[i + 2] == kTrue) Append(runtime, ObjectOf(entry.annotated), name);
  }
}

}  // namespace

Word MakeClass(Runtime& runtime, Word name, Word bases, Word members) {
  const DeclaredBases declared = SortDeclaredBases(runtime, bases);
  RequireExtensibleBase(runtime, declared);
  const Class type = AddClass(runtime, name, declared.base);
  ClassEntry& entry = ChangeableEntry(runtime, type);
  AddClassBody(runtime, entry, ItemsOf(members));
  if (NameIs(name, "State")) {
    DefineStateClass(runtime, type);
    return WordOf(type);
  }

  if (declared.mixin != Class::kObject) entry.mixin = WordOf(declared.mixin);
  if (declared.root != Class::kObject) {
    entry.root = WordOf(declared.root);
    entry.set_flavour(declared.root == Class::kNamedTuple ? Flavour::kNamedTuple : Flavour::kEnum);
  }
  if (entry.flavour() == Flavour::kNamedTuple &&
      FindInClass(runtime, type, std::string_view("__init__")) != kUnset) {
    throw Fault("a named tuple cannot have __init__; use a @classmethod");
  }
  if (declared.root == Class::kNamedTuple) DefineNamedTupleFields(runtime, type);
  if (entry.flavour() == Flavour::kEnum) DefineEnumMembers(runtime, type);
  return WordOf(type);
}

}  // namespace zermelo::rules
