#include "core/rules/runtime/classes/class_table.h"

#include <fmt/core.h>

#include <bit>

#include "core/rules/limits.h"
#include "core/rules/runtime/hot/sequences.h"
#include "core/rules/runtime/objects.h"
#include "core/rules/syntax/source.h"

namespace zermelo::rules {
namespace {

static_assert(static_cast<size_t>(Class::kFirstDefined) + kMostClasses <= 256);

template <typename Entry>
Word ObjectOfEntry(Runtime& runtime, Object::Kind kind, const Entry& entry, Class subclass) {
  using Words = std::array<Word, sizeof(Entry) / sizeof(Word)>;
  return NewObject(runtime, kind, std::bit_cast<Words>(entry), subclass);
}

std::span<const Word> ClassTableItems(const Runtime& runtime) {
  if (runtime.globals == nullptr || runtime.globals[kClassesSlot] == kUnset) return {};
  return ItemsOf(runtime.globals[kClassesSlot]);
}

Class ClassAtTableIndex(size_t index) {
  return static_cast<Class>(static_cast<size_t>(Class::kFirstDefined) + index - 1);
}

}  // namespace

Word NewFieldRecord(Runtime& runtime, const FieldEntry& field) {
  return ObjectOfEntry(runtime, Object::Kind::kRecord, field, Class::kField);
}

ClassEntry& ChangeableEntry(Runtime& runtime, Class type) {
  if (runtime.own_globals.empty()) {
    throw Fault(fmt::format(
        "the class {} is read-only during play, as rules must be functions of the position",
        ClassName(runtime, type)));
  }
  return const_cast<ClassEntry&>(EntryOfClass(runtime, type));
}

Class AddClass(Runtime& runtime, Word name, Class base) {
  if (runtime.own_globals.empty()) {
    throw Fault("a class cannot be made during play; define classes at the top level");
  }
  const auto new_list = [&](std::span<const Word> items = {}) {
    return NewObject(runtime, Object::Kind::kList, items);
  };
  Word& table = runtime.own_globals[kClassesSlot];
  if (table == kUnset) table = new_list({&kUnset, 1});
  const size_t index = ObjectOf(table).size;
  if (index > kMostClasses) {
    throw Fault(fmt::format("this would pass the limit of {} classes", kMostClasses),
                Reason::kLimitPassed);
  }

  ClassEntry entry{};
  entry.set_flavour(Flavour::kPlain);
  entry.root = entry.mixin = WordOf(Class::kObject);
  entry.field_names = entry.fields = new_list();
  if (IsFileClass(base)) entry = EntryOfClass(runtime, base);
  entry.name = name;
  entry.base = WordOf(base);
  entry.options &= Small(ClassEntry::kHasFields | ClassEntry::kFrozen | ClassEntry::kOrdered);
  for (Word* list : {&entry.field_names, &entry.fields}) *list = new_list(ItemsOf(*list));
  for (Word* list : {&entry.attributes, &entry.annotated, &entry.members, &entry.named_members}) {
    *list = new_list();
  }
  Append(runtime, ObjectOf(table),
         ObjectOfEntry(runtime, Object::Kind::kTuple, entry, Class::kObject));
  return ClassAtTableIndex(index);
}

void AddField(Runtime& runtime, ClassEntry& entry, const FieldEntry& field) {
  const Word record = NewFieldRecord(runtime, field);
  const size_t at = IndexOfName(ItemsOf(entry.field_names), field.name);
  if (at < ObjectOf(entry.field_names).size) {
    ItemsOf(entry.fields)[at] = record;
    return;
  }
  if (at == kMostFields) {
    throw Fault(fmt::format("this would pass the limit of {} fields", kMostFields),
                Reason::kLimitPassed);
  }
  Append(runtime, ObjectOf(entry.field_names), field.name);
  Append(runtime, ObjectOf(entry.fields), record);
}

Class StateClass(const Runtime& runtime) {
  const std::span<const Word> table = ClassTableItems(runtime);
  return table.empty() || table[0] == kUnset ? Class::kObject : ClassInWord(table[0]);
}

void SetStateClass(Runtime& runtime, Class type) {
  ItemsOf(runtime.own_globals[kClassesSlot])[0] = WordOf(type);
}

Flavour FlavourOf(const Runtime& runtime, Class type) {
  return IsFileClass(type) ? EntryOfClass(runtime, type).flavour() : Flavour::kBuiltin;
}

std::span<const Word> FieldNames(const Runtime& runtime, Class type) {
  if (!IsFileClass(type)) return {};
  return ItemsOf(EntryOfClass(runtime, type).field_names);
}

bool IsFieldShown(const Runtime& runtime, Class type, size_t index) {
  return FieldEntryOf(ItemsOf(EntryOfClass(runtime, type).fields)[index]).in_repr == kTrue;
}

std::span<const Word> EnumMembers(const Runtime& runtime, Class type) {
  if (!IsFileClass(type)) return {};
  return ItemsOf(EntryOfClass(runtime, type).members);
}

bool IsOrdered(const Runtime& runtime, Class type) {
  return IsFileClass(type) && EntryOfClass(runtime, type).has(ClassEntry::kOrdered);
}

Word FindClass(const Runtime& runtime, std::string_view name) {
  for (size_t index = ClassTableItems(runtime).size(); index-- > 1;) {
    const Class type = ClassAtTableIndex(index);
    if (NameIs(EntryOfClass(runtime, type).name, name)) return WordOf(type);
  }
  return kUnset;
}

}  // namespace zermelo::rules
