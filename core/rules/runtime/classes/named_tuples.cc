#include "core/rules/runtime/classes/named_tuples.h"

#include <fmt/core.h>

#include <string>

#include "core/base/text.h"
#include "core/rules/runtime/classes/class_table.h"
#include "core/rules/runtime/classes/dataclasses.h"
#include "core/rules/runtime/hot/dynamic.h"
#include "core/rules/runtime/objects.h"
#include "core/rules/runtime/text/strings.h"
#include "core/rules/syntax/source.h"

namespace zermelo::rules {
namespace {

void AddNamedTupleField(Runtime& runtime, ClassEntry& entry, Word name, Word value) {
  const std::string spelling = ToUtf8(name);
  if (spelling.empty() || spelling.starts_with('_')) {
    throw Fault(fmt::format("the name of a named tuple's field must start with a letter, unlike {}",
                            Quote(spelling)));
  }
  if (IndexOfName(ItemsOf(entry.field_names), name) < ObjectOf(entry.field_names).size) {
    throw Fault(fmt::format("the field {} is named twice", Quote(spelling)));
  }
  AddField(runtime, entry, {name, value});
}

}  // namespace

void DefineNamedTupleFields(Runtime& runtime, Class type) {
  ClassEntry& entry = ChangeableEntry(runtime, type);
  for (const Word name : ItemsOf(entry.annotated)) {
    AddNamedTupleField(runtime, entry, name, FindInClass(runtime, type, name));
  }
  RequireDefaultsLast(runtime, type);
}

Word MakeNamedTupleClass(Runtime& runtime, Word name, Word names, Word defaults, bool typed) {
  const std::span<const Word> fields = ItemsOf(ListOfNames(runtime, names));
  std::span<const Word> values;
  if (defaults != kNone) values = ListOfItems(runtime, defaults).span();
  if (values.size() > fields.size()) throw Fault("namedtuple is given more defaults than fields");

  const Class type = AddClass(runtime, name, Class::kObject);
  ClassEntry& entry = ChangeableEntry(runtime, type);
  entry.set_flavour(Flavour::kNamedTuple);
  entry.root = WordOf(Class::kNamedTuple);
  entry.mixin = WordOf(Class::kTuple);
  const size_t required = fields.size() - values.size();
  for (size_t i = 0; i < fields.size(); ++i) {
    Word field = fields[i];
    if (typed) {
      if (!IsListOrTuple(field) || ObjectOf(field).size != 2) {
        FailType(runtime, "each field of NamedTuple", "a name and a type", field);
      }
      field = ItemsOf(field)[0];
    }
    field = InternName(runtime, ToUtf8(ExpectText(runtime, field, "the name of a field")));
    AddNamedTupleField(runtime, entry, field, i < required ? kUnset : values[i - required]);
  }
  return WordOf(type);
}

}  // namespace zermelo::rules
