#include "core/rules/runtime/classes/state_class.h"

#include <fmt/core.h>

#include <string_view>

#include "core/rules/ir/program.h"
#include "core/rules/runtime/classes/class_table.h"
#include "core/rules/runtime/classes/construction.h"
#include "core/rules/runtime/coding/layout.h"
#include "core/rules/runtime/hot/sequences.h"
#include "core/rules/runtime/objects.h"
#include "core/rules/runtime/text/strings.h"
#include "core/rules/syntax/source.h"

namespace zermelo::rules {
namespace {

// The kFields, with that of the turn last.
std::span<const Word> StateFieldsAndTurn(const Runtime& runtime) {
  const Class type = StateClass(runtime);
  if (type == Class::kObject || runtime.layout == nullptr) {
    throw Fault("State cannot be used until its class statement has finished");
  }
  return ItemsOf(EntryOfClass(runtime, type).fields);
}

// Checks and converts the values, which end with the turn. One that is unset is taken from `kept`.
Word StateOfValues(Runtime& runtime, std::span<Word> values, std::span<const Word> kept = {}) {
  for (size_t i = 0; i < values.size(); ++i) {
    if (values[i] == kUnset) {
      values[i] = kept[i];
    } else if (i + 1 < values.size()) {
      values[i] = Store(runtime, values[i], Small(static_cast<int64_t>(i)));
    }
  }
  Word& turn = values.back();
  turn = ExpectInt(runtime, turn, "turn");
  if (turn != Small(0) && turn != Small(1)) throw Fault("turn must be 0 or 1");
  return NewObject(runtime, Object::Kind::kState, values);
}

}  // namespace

void DefineStateClass(Runtime& runtime, Class type) {
  if (StateClass(runtime) != Class::kObject) throw Fault("State is defined twice");
  for (const std::string_view name : {"__init__", "__post_init__"}) {
    const Word method = FindInClass(runtime, type, name);
    if (method == kUnset || IsRecord(method, Class::kInitializer)) continue;
    throw Fault(fmt::format(
        "State cannot have {}; give each field its start value where it is declared", name));
  }
  ClassEntry& entry = ChangeableEntry(runtime, type);
  entry.set_flavour(Flavour::kState);
  entry.options = Small(0);
  entry.root = entry.mixin = WordOf(Class::kObject);
  ObjectOf(entry.field_names).size = ObjectOf(entry.fields).size = 0;
  for (const Field& field : runtime.program.fields) {
    AddField(runtime, entry, {InternName(runtime, field.name), Small(field.start)});
  }
  const FieldEntry turn = {.name = InternName(runtime, "turn"), .keyword_only = kTrue};
  Append(runtime, ObjectOf(entry.fields), NewFieldRecord(runtime, turn));

  // A class attribute must not be a second, stale copy of a field's start value.
  const std::span<const Word> names = ItemsOf(entry.field_names);
  const std::span<Word> attributes = ItemsOf(entry.attributes);
  for (size_t i = 0; i < attributes.size(); i += 2) {
    if (IndexOfName(names, attributes[i]) < names.size()) attributes[i + 1] = kUnset;
  }
  SetStateClass(runtime, type);
}

Word StartOfStateField(const Runtime& runtime, size_t index) {
  return runtime.globals[SmallValue(FieldEntryOf(StateFieldsAndTurn(runtime)[index]).value)];
}

Word ConstructState(Runtime& runtime, const CallArguments& given) {
  const std::span<const Word> fields = StateFieldsAndTurn(runtime);
  const ArgumentBuffer buffer(runtime, fields.size());
  const std::span<Word> values = buffer.span();
  MatchFields(runtime, StateClass(runtime), given, values);
  for (size_t i = 0; i + 1 < values.size(); ++i) {
    if (values[i] == kUnset) values[i] = StartOfStateField(runtime, i);
    if (values[i] == kUnset) FailMissingArgument("State", ToUtf8(FieldEntryOf(fields[i]).name));
  }
  if (values.back() == kUnset) values.back() = Small(0);
  return StateOfValues(runtime, values);
}

Word ReplaceInState(Runtime& runtime, Word state, const CallArguments& changes) {
  const std::span<const Word> fields = StateFieldsAndTurn(runtime);
  const ArgumentBuffer buffer(runtime, fields.size());
  const std::span<Word> values = buffer.span();
  MatchFields(runtime, StateClass(runtime), changes, values);
  if (Is(state, Object::Kind::kState)) return StateOfValues(runtime, values, ItemsOf(state));
  const Word copy = CopyOfInstance(runtime, state);
  for (size_t i = 0; i < values.size(); ++i) {
    if (values[i] != kUnset) PutAttribute(runtime, copy, FieldEntryOf(fields[i]).name, values[i]);
  }
  return copy;
}

Word AssignableCopyOfState(Runtime& runtime, Word state) {
  const std::span<const Word> fields = StateFieldsAndTurn(runtime);
  Object& copy = runtime.heap.New(Object::Kind::kInstance, 1 + 2 * fields.size());
  copy.subclass = StateClass(runtime);
  copy.items[0] = NextInstanceSerial(runtime);
  for (size_t i = 0; i < fields.size(); ++i) {
    copy.items[1 + 2 * i] = FieldEntryOf(fields[i]).name;
    copy.items[2 + 2 * i] = ItemsOf(state)[i];
  }
  return WordOf(copy);
}

Word AsState(Runtime& runtime, Word value, Word what) {
  if (Is(value, Object::Kind::kState)) return value;
  if (FlavourOf(runtime, ClassOf(runtime, value)) != Flavour::kState) {
    FailType(runtime, ToUtf8(what), "a State", value);
  }
  const std::span<const Word> fields = StateFieldsAndTurn(runtime);
  const ArgumentBuffer values(runtime, fields.size());
  for (size_t i = 0; i < fields.size(); ++i) {
    const Word* found = FindNamed(AttributesOf(value), FieldEntryOf(fields[i]).name);
    values.span()[i] = found == nullptr ? kNone : *found;
  }
  return StateOfValues(runtime, values.span());
}

void FailStateIsReadOnly() {
  throw Fault("State fields are read-only; give the new value in the move: move(label, NAME=...)");
}

}  // namespace zermelo::rules
