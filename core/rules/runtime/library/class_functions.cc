// The built-ins that make classes or ask about them.

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <span>
#include <string_view>

#include "core/rules/runtime/calls.h"
#include "core/rules/runtime/classes/attributes.h"
#include "core/rules/runtime/classes/class_table.h"
#include "core/rules/runtime/classes/construction.h"
#include "core/rules/runtime/classes/dataclasses.h"
#include "core/rules/runtime/classes/enums.h"
#include "core/rules/runtime/classes/named_tuples.h"
#include "core/rules/runtime/containers/dicts.h"
#include "core/rules/runtime/hot/compare.h"
#include "core/rules/runtime/hot/dynamic.h"
#include "core/rules/runtime/library/library.h"
#include "core/rules/runtime/objects.h"
#include "core/rules/syntax/source.h"

namespace zermelo::rules {
namespace {
namespace class_functions {

using Arguments = Builtin::Arguments;

Class ExpectClass(const Runtime& runtime, Word value, std::string_view what) {
  if (!HasTag(value, Tag::kClass)) FailType(runtime, what, "a class", value);
  return ClassInWord(value);
}

bool Flag(Runtime& runtime, Word argument, bool otherwise) {
  return argument == kUnset ? otherwise : IsTrue(runtime, argument);
}

// `classes` is a class, or a tuple of such things.
bool IsAmong(Runtime& runtime, Class type, Word classes, std::string_view what) {
  if (!Is(classes, Object::Kind::kTuple)) {
    return IsSubclass(runtime, type, ExpectClass(runtime, classes, what));
  }
  const Nested nested(runtime);
  return std::ranges::any_of(ItemsOf(classes),
                             [&](Word item) { return IsAmong(runtime, type, item, what); });
}

Word IsInstance(Runtime& runtime, Arguments arguments) {
  return Bool(IsAmong(runtime, ClassOf(runtime, arguments[0]), arguments[1],
                      "the second argument of isinstance"));
}

Word IsSubclassOf(Runtime& runtime, Arguments arguments) {
  const Class type = ExpectClass(runtime, arguments[0], "the first argument of issubclass");
  return Bool(IsAmong(runtime, type, arguments[1], "the second argument of issubclass"));
}

Word Type(Runtime& runtime, Arguments arguments) { return WordOf(ClassOf(runtime, arguments[0])); }

Word Callable(Runtime& runtime, Arguments arguments) {
  const Class type = ClassOf(runtime, arguments[0]);
  return Bool(type == Class::kFunction || type == Class::kType || type == Class::kBoundMethod ||
              type == Class::kStaticMethod || type == Class::kInitializer ||
              FindSpecial(runtime, arguments[0], "__call__") != kUnset);
}

Word AttributeName(const Runtime& runtime, Word name) {
  return ExpectText(runtime, name, "the name of an attribute");
}

Word GetAttr(Runtime& runtime, Arguments arguments) {
  const Word name = AttributeName(runtime, arguments[1]);
  if (arguments[2] == kUnset) return GetAttribute(runtime, arguments[0], name, kUnset);
  const Word found = FindAttribute(runtime, arguments[0], name);
  return found == kUnset ? arguments[2] : found;
}

Word HasAttr(Runtime& runtime, Arguments arguments) {
  return Bool(FindAttribute(runtime, arguments[0], AttributeName(runtime, arguments[1])) != kUnset);
}

Word SetAttr(Runtime& runtime, Arguments arguments) {
  return SetAttribute(runtime, arguments[0], AttributeName(runtime, arguments[1]), arguments[2]);
}

Word ObjectSetAttr(Runtime& runtime, Arguments arguments) {
  AssignAttribute(runtime, arguments[0], AttributeName(runtime, arguments[1]), arguments[2]);
  return kNone;
}

Word PlainObject(Runtime& runtime, Arguments /*arguments*/) {
  return NewInstance(runtime, Class::kObject);
}

Word ObjectInit(Runtime& /*runtime*/, Arguments /*arguments*/) { return kNone; }

Word Property(Runtime& runtime, Arguments arguments) {
  return NewRecord(runtime, Class::kProperty,
                   {arguments[0], arguments.size() > 1 ? NoneIfLeftOut(arguments[1]) : kNone});
}

Word PropertySetter(Runtime& runtime, Arguments arguments) {
  return NewRecord(runtime, Class::kProperty, {ItemsOf(arguments[0])[0], arguments[1]});
}

template <Class kType>
Word Wrap(Runtime& runtime, Arguments arguments) {
  return NewRecord(runtime, kType, {arguments[0]});
}

Word Super(Runtime& runtime, Arguments arguments) {
  const Class base = ExpectClass(runtime, arguments[0], "the first argument of super");
  const Word self = arguments[1];
  const Class type = HasTag(self, Tag::kClass) ? ClassInWord(self) : ClassOf(runtime, self);
  if (!IsFileClass(base) || !IsSubclass(runtime, type, base)) {
    throw Fault("super() works only in a method, on an instance of that method's class");
  }
  return NewRecord(runtime, Class::kSuper, {arguments[0], self});
}

Word NameOfClass(const Runtime& runtime, Word name) {
  return ExpectText(runtime, name, "the name of a class");
}

Word NamedTuple(Runtime& runtime, Arguments arguments) {
  if (Flag(runtime, arguments[2], false)) {
    throw Fault("rename=True is not supported; give each field a name of its own");
  }
  return MakeNamedTupleClass(runtime, NameOfClass(runtime, arguments[0]), arguments[1],
                             NoneIfLeftOut(arguments[3]), /*typed=*/false);
}

Word TypedNamedTuple(Runtime& runtime, Arguments arguments) {
  return MakeNamedTupleClass(runtime, NameOfClass(runtime, arguments[0]), arguments[1], kNone,
                             /*typed=*/true);
}

Word NamedTupleAsDict(Runtime& runtime, Arguments arguments) {
  const std::span<const Word> names = FieldNames(runtime, ClassOf(runtime, arguments[0]));
  const Word dict = NewDict(runtime);
  for (size_t i = 0; i < names.size(); ++i) {
    DictPut(runtime, dict, names[i], FieldOfValue(runtime, arguments[0], i));
  }
  return dict;
}

// It is read-only, since a change to it would not reach the object.
Word Vars(Runtime& runtime, Arguments arguments) {
  const Word value = arguments[0];
  const Flavour flavour = FlavourOf(runtime, ClassOf(runtime, value));
  if (flavour != Flavour::kState && flavour != Flavour::kPlain && flavour != Flavour::kDataclass)
    FailType(runtime, "the argument of vars", "a State or an instance of a class", value);
  const Word dict =
      flavour == Flavour::kState
          ? NamedTupleAsDict(runtime, arguments)
          : DictOf(runtime, NewObject(runtime, Object::Kind::kTuple, AttributesOf(value)));
  ObjectOf(dict).access = Object::Access::kReadOnly;
  return dict;
}

Word NamedTupleMake(Runtime& runtime, Arguments arguments) {
  const Class type = ExpectClass(runtime, arguments[0], "the first argument of _make");
  const Object& items = Listed(runtime, arguments[1]);
  const size_t wanted = FieldNames(runtime, type).size();
  if (items.size != wanted) {
    throw Fault(fmt::format("the number of items for {}._make must be {}, not {}",
                            ClassName(runtime, type), wanted, items.size));
  }
  return CallWithAll(runtime, arguments[0], WordOf(items), kNone);
}

template <Class kBase>
Word EnumFromNames(Runtime& runtime, Arguments arguments) {
  return MakeEnumFromNames(runtime, kBase, NameOfClass(runtime, arguments[0]), arguments[1],
                           arguments[2]);
}

Word Auto(Runtime& runtime, Arguments /*arguments*/) {
  return NewRecord(runtime, Class::kAuto, {kUnset});
}

Word Unique(Runtime& runtime, Arguments arguments) {
  const Class type = ExpectClass(runtime, arguments[0], "what @unique is put on");
  if (FlavourOf(runtime, type) != Flavour::kEnum) throw Fault("@unique is only for enums");
  RequireUniqueMembers(runtime, type);
  return arguments[0];
}

// It takes a tuple of the options of Dataclass, and the class.
Word ApplyDataclass(Runtime& runtime, Arguments arguments) {
  const std::span<const Word> given = ItemsOf(arguments[0]);
  MakeDataclass(runtime, arguments[1],
                {.init = Flag(runtime, given[0], true),
                 .repr = Flag(runtime, given[1], true),
                 .eq = Flag(runtime, given[2], true),
                 .order = Flag(runtime, given[3], false),
                 .frozen = Flag(runtime, given[4], false),
                 .kw_only = Flag(runtime, given[5], false)});
  return arguments[1];
}

Word Dataclass(Runtime& runtime, Arguments arguments) {
  const Word options = NewObject(runtime, Object::Kind::kTuple, arguments.subspan(1));
  if (NoneIfLeftOut(arguments[0]) != kNone)
    return ApplyDataclass(runtime, std::array{options, arguments[0]});
  return NewRecord(runtime, Class::kBoundMethod, {FindBuiltin("_apply_dataclass"), options});
}

Word DataclassField(Runtime& runtime, Arguments arguments) {
  if (arguments[0] != kUnset && arguments[1] != kUnset) {
    throw Fault("field takes a default or a default_factory, but not both");
  }
  if (!Flag(runtime, arguments[5], true)) {
    throw Fault("compare=False is not supported; define __eq__ and __hash__ instead");
  }
  return NewFieldRecord(
      runtime,
      {.value = arguments[0],
       .factory = arguments[1],
       .in_init = Bool(Flag(runtime, arguments[2], true)),
       .in_repr = Bool(Flag(runtime, arguments[3], true)),
       .keyword_only = arguments[4] == kUnset ? kUnset : Bool(IsTrue(runtime, arguments[4]))});
}

template <bool kAsDict>
Word AsPlainData(Runtime& runtime, Arguments arguments) {
  if (!HasDataclassFields(runtime, ClassOf(runtime, arguments[0]))) {
    FailType(runtime, kAsDict ? "the argument of asdict" : "the argument of astuple",
             "an instance of a dataclass", arguments[0]);
  }
  return DataclassAsPlainData(runtime, arguments[0], kAsDict);
}

Word DataclassFields(Runtime& runtime, Arguments arguments) {
  const Word value = arguments[0];
  const Class type = HasTag(value, Tag::kClass) ? ClassInWord(value) : ClassOf(runtime, value);
  if (!HasDataclassFields(runtime, type)) {
    FailType(runtime, "the argument of fields", "a dataclass or an instance of one", value);
  }
  const std::span<const Word> fields = ItemsOf(EntryOfClass(runtime, type).fields);
  return NewObject(runtime, Object::Kind::kTuple, fields.first(FieldNames(runtime, type).size()));
}

Word IsSequence(Runtime& /*runtime*/, Arguments arguments) {
  return Bool(IsListOrTuple(arguments[0]) || Is(arguments[0], Object::Kind::kRange));
}

Word IsMapping(Runtime& /*runtime*/, Arguments arguments) {
  return Bool(Is(arguments[0], Object::Kind::kDict));
}

// The attribute that a class pattern's positional argument stands for, or kUnset.
Word MatchedName(const Runtime& runtime, Class type, size_t index) {
  const Word listed = FindInClass(runtime, type, std::string_view("__match_args__"));
  if (listed != kUnset) {
    if (!Is(listed, Object::Kind::kTuple)) FailType(runtime, "__match_args__", "a tuple", listed);
    return index < ObjectOf(listed).size ? AttributeName(runtime, ItemsOf(listed)[index]) : kUnset;
  }
  if (!IsFileClass(type)) return kUnset;
  for (const Word field : ItemsOf(EntryOfClass(runtime, type).fields)) {
    if (FieldEntryOf(field).is_positional() && index-- == 0) return FieldEntryOf(field).name;
  }
  return kUnset;
}

Word MatchArgument(Runtime& runtime, Arguments arguments) {
  const Class type = ExpectClass(runtime, arguments[1], "what a pattern calls");
  const auto index = static_cast<size_t>(SmallValue(arguments[2]));
  const Word name = MatchedName(runtime, type, index);
  if (name != kUnset) return GetAttribute(runtime, arguments[0], name, kUnset);
  const bool matches_itself =
      !IsFileClass(type) || EntryOfClass(runtime, type).mixin != WordOf(Class::kObject);
  if (index == 0 && matches_itself) return arguments[0];
  throw Fault(fmt::format("this pattern gives {} too many positional arguments; name them",
                          ClassName(runtime, type)));
}

constexpr std::string_view kEnumParameters = "value, names, *, start?, module?, qualname?";

constexpr auto kTable = std::to_array<Builtin>({
    {"isinstance", "obj, class_or_tuple", IsInstance, Kind::kBool},
    {"issubclass", "cls, class_or_tuple", IsSubclassOf, Kind::kBool},
    {"type", "object", Type},
    {"callable", "obj", Callable, Kind::kBool},
    {"getattr", "object, name, default?", GetAttr},
    {"hasattr", "obj, name", HasAttr},  // It may run a property, so it promises nothing.
    {"setattr", "obj, name, value", SetAttr},
    {"vars", "object", Vars},
    {"object", "", PlainObject},
    {"object.__init__", "self, *rest", ObjectInit},  // `object` stands for Exception too.
    {"object.__setattr__", "self, name, value", ObjectSetAttr},
    {"property", "fget, fset?, fdel?, doc?", Property},
    {"property.setter", "self, fset", PropertySetter},
    {"classmethod", "function", Wrap<Class::kClassMethod>},
    {"staticmethod", "function", Wrap<Class::kStaticMethod>},
    {"_functools_cached_property", "func", Property},
    {"_super", "type, object", Super},

    {"_collections_namedtuple", "typename, field_names, *, rename?, defaults?, module?",
     NamedTuple},
    {"NamedTuple", "typename, fields", TypedNamedTuple},
    {"NamedTuple._replace", "self, **changes", ReplaceFieldsFromDict},
    {"NamedTuple._asdict", "self", NamedTupleAsDict},
    {"NamedTuple._make", "cls, iterable", NamedTupleMake},

    {"Enum", kEnumParameters, EnumFromNames<Class::kEnum>},
    {"IntEnum", kEnumParameters, EnumFromNames<Class::kIntEnum>},
    {"StrEnum", kEnumParameters, EnumFromNames<Class::kStrEnum>},
    {"Flag", kEnumParameters, EnumFromNames<Class::kFlag>},
    {"IntFlag", kEnumParameters, EnumFromNames<Class::kIntFlag>},
    {"_enum_auto", "", Auto},
    {"_enum_unique", "enumeration", Unique},

    {"_dataclasses_dataclass",
     "cls?, *, init?, repr?, eq?, order?, frozen?, kw_only?, unsafe_hash?, slots?, match_args?, "
     "weakref_slot?",
     Dataclass},
    {"_apply_dataclass", "options, cls", ApplyDataclass},
    {"_dataclasses_field",
     "*, default?, default_factory?, init?, repr?, kw_only?, compare?, hash?, metadata?",
     DataclassField},
    {"_dataclasses_replace", "obj, **changes", ReplaceFieldsFromDict},
    {"_dataclasses_astuple", "obj", AsPlainData<false>},
    {"_dataclasses_asdict", "obj", AsPlainData<true>},
    {"_dataclasses_fields", "class_or_instance", DataclassFields},

    {"_comparison_key", "function, value",
     [](Runtime& runtime, Builtin::Arguments given) {
       return NewRecord(runtime, Class::kComparisonKey, {given[0], given[1]});
     }},
    {"_is_sequence", "value", IsSequence, Kind::kBool},
    {"_is_mapping", "value", IsMapping, Kind::kBool},
    {"_match_argument", "value, type, index", MatchArgument},
});

}  // namespace class_functions
}  // namespace

std::span<const Builtin> ClassFunctions() { return class_functions::kTable; }

}  // namespace zermelo::rules
