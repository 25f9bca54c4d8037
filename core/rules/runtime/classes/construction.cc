#include "core/rules/runtime/classes/construction.h"

#include <fmt/core.h>

#include "core/rules/runtime/classes/class_table.h"
#include "core/rules/runtime/classes/enums.h"
#include "core/rules/runtime/classes/state_class.h"
#include "core/rules/runtime/objects.h"
#include "core/rules/runtime/text/strings.h"
#include "core/rules/syntax/source.h"

namespace zermelo::rules {
namespace {

// With `fields` pairs for the caller to fill in. One with none has room for a few.
Object& AllocateInstance(Runtime& runtime, Class type, size_t fields) {
  constexpr uint8_t kFirstCapacityLog2 = 4;
  const size_t size = 1 + 2 * fields;
  Object& instance = runtime.heap.New(Object::Kind::kInstance, size,
                                      fields == 0 ? size_t{1} << kFirstCapacityLog2 : size);
  if (fields == 0) instance.capacity_log2 = kFirstCapacityLog2;
  instance.subclass = type;
  instance.items[0] = NextInstanceSerial(runtime);
  if (!runtime.own_globals.empty() && IsFileClass(type)) {
    ChangeableEntry(runtime, type).set(ClassEntry::kHasInstances);
  }
  return instance;
}

// A dataclass's fields are there from the start, so that they come first whatever order __init__
// sets them in. Until then each is its default, or None.
Word ConstructWithInit(Runtime& runtime, Class type, const CallArguments& given) {
  const std::span<const Word> fields = ItemsOf(EntryOfClass(runtime, type).fields);
  const Word instance = WordOf(AllocateInstance(runtime, type, fields.size()));
  for (size_t i = 0; i < fields.size(); ++i) {
    const FieldEntry& field = FieldEntryOf(fields[i]);
    AttributesOf(instance)[2 * i] = field.name;
    AttributesOf(instance)[2 * i + 1] = field.value == kUnset ? kNone : field.value;
  }
  const Word init = FindInClass(runtime, type, std::string_view("__init__"));
  if (init == kUnset) {
    if (given.count() + given.names.size() == 0) return instance;
    throw Fault(fmt::format("{} takes no arguments; give it an __init__, or put @dataclass on it",
                            ClassName(runtime, type)));
  }
  const Word result = CallWithArguments(runtime, init, given.WithFirst(runtime, instance));
  if (result != kNone) FailType(runtime, "what __init__ returns", "None", result);
  return instance;
}

// As in Python, this calls the class, so __post_init__ runs again.
Word ReplaceInDataclass(Runtime& runtime, Word value, Class type, const CallArguments& changes) {
  const std::span<const Word> fields = ItemsOf(EntryOfClass(runtime, type).fields);
  size_t count = changes.names.size();
  const ArgumentBuffer names(runtime, count + fields.size());
  const ArgumentBuffer values(runtime, count + fields.size());
  CopyWords(changes.names, names.span().data());
  CopyWords(changes.values, values.span().data());
  for (size_t i = 0; i < fields.size(); ++i) {
    const FieldEntry& field = FieldEntryOf(fields[i]);
    if (field.in_init != kTrue || IndexOfName(changes.names, field.name) < changes.names.size()) {
      continue;
    }
    names.span()[count] = field.name;
    values.span()[count++] = FieldOfValue(runtime, value, i);
  }
  return ConstructWithInit(
      runtime, type, {.names = names.span().first(count), .values = values.span().first(count)});
}

}  // namespace

Word NewInstance(Runtime& runtime, Class type) {
  return WordOf(AllocateInstance(runtime, type, 0));
}

Word CopyOfInstance(Runtime& runtime, Word instance) {
  const Word copy =
      NewObject(runtime, Object::Kind::kInstance, ItemsOf(instance), ObjectOf(instance).subclass);
  ItemsOf(copy)[0] = NextInstanceSerial(runtime);
  return copy;
}

void MatchFieldsOrDefaults(Runtime& runtime, Class type, const CallArguments& given,
                           std::span<Word> out) {
  MatchFields(runtime, type, given, out);
  const Word fields = EntryOfClass(runtime, type).fields;
  for (size_t i = 0; i < out.size(); ++i) {
    if (out[i] != kUnset) continue;
    out[i] = DefaultOfField(runtime, ItemsOf(fields)[i]);
    const FieldEntry& field = FieldEntryOf(ItemsOf(fields)[i]);
    if (out[i] == kUnset && field.in_init == kTrue) {
      FailMissingArgument(ClassName(runtime, type), ToUtf8(field.name));
    }
  }
}

Word ConstructInstance(Runtime& runtime, Class type, const CallArguments& given) {
  const ClassEntry& entry = EntryOfClass(runtime, type);
  if (entry.flavour() == Flavour::kEnum) return EnumMemberWithValue(runtime, type, given);
  if (entry.flavour() == Flavour::kState) return ConstructState(runtime, given);
  if (entry.flavour() != Flavour::kNamedTuple) return ConstructWithInit(runtime, type, given);
  const ArgumentBuffer items(runtime, ObjectOf(entry.fields).size);
  MatchFieldsOrDefaults(runtime, type, given, items.span());
  return NewObject(runtime, Object::Kind::kTuple, items.span(), type);
}

Word FieldOfValue(const Runtime& runtime, Word value, size_t index) {
  if (!Is(value, Object::Kind::kInstance)) return ItemsOf(value)[index];
  const Word name = FieldNames(runtime, ObjectOf(value).subclass)[index];
  const Word* found = FindNamed(AttributesOf(value), name);
  return found == nullptr ? kNone : *found;
}

Word ReplaceFields(Runtime& runtime, Word value, const CallArguments& changes) {
  const Class type = ClassOf(runtime, value);
  const Flavour flavour = FlavourOf(runtime, type);
  if (flavour == Flavour::kState) return ReplaceInState(runtime, value, changes);
  if (flavour == Flavour::kNamedTuple) {
    const ArgumentBuffer buffer(runtime, ObjectOf(value).size);
    const std::span<Word> items = buffer.span();
    MatchFields(runtime, type, changes, items);
    for (size_t i = 0; i < items.size(); ++i) {
      if (items[i] == kUnset) items[i] = ItemsOf(value)[i];
    }
    return NewObject(runtime, Object::Kind::kTuple, items, type);
  }
  if (flavour == Flavour::kBuiltin || !EntryOfClass(runtime, type).has(ClassEntry::kHasFields)) {
    FailType(runtime, "the first argument of replace", "an instance of a dataclass", value);
  }
  return ReplaceInDataclass(runtime, value, type, changes);
}

Word ReplaceFieldsFromDict(Runtime& runtime, Builtin::Arguments arguments) {
  return ReplaceFields(runtime, arguments[0],
                       SpreadArguments(runtime, NewTuple(runtime, {}), arguments[1]));
}

}  // namespace zermelo::rules
