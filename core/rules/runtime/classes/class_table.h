// What is known of each class.
//
// The global kClassesSlot holds a list: State's class or kUnset, and then an entry for each class
// that the file has defined. Entries are ordinary values, so they are collected and made permanent
// with the rest of the top level. A class holds only its own attributes, and a search goes on
// through its bases, so that it sees what is assigned to a base later.

#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "core/rules/runtime/classes/attribute_names.h"
#include "core/rules/runtime/classes/classes.h"

namespace zermelo::rules {

inline constexpr auto kBuiltinClassNames = std::to_array<std::string_view>(
    {"object",       "NoneType",   "bool",     "int",     "float",       "Fraction",
     "complex",      "str",        "list",     "tuple",   "range",       "set",
     "frozenset",    "deque",      "dict",     "Counter", "defaultdict", "generator",
     "function",     "type",       "Outcome",  "move",    "score",       "dict_keys",
     "dict_values",  "dict_items", "iterator", "method",  "property",    "classmethod",
     "staticmethod", "Field",      "auto",     "super",   "function",    "cmp_to_key",
     "Pattern",      "Match",      "Random",   "Logger",  "NamedTuple",  "Enum",
     "IntEnum",      "StrEnum",    "Flag",     "IntFlag"});
static_assert(kBuiltinClassNames.size() == static_cast<size_t>(Class::kNegative));

// The items of a tuple.
struct ClassEntry {
  // Bits of `options`. The first three are inherited.
  enum Option : uint8_t {
    kHasFields = 1,  // It is a dataclass, though with eq=False its Flavour is kPlain.
    kFrozen = 2,
    kOrdered = 4,
    kDecorated = 8,
    kHasInstances = 16,  // Some were made at the top level.
  };

  Flavour flavour() const { return static_cast<Flavour>(SmallValue(flavour_number)); }
  void set_flavour(Flavour flavour) { flavour_number = Small(static_cast<int64_t>(flavour)); }
  bool has(Option option) const { return (options & Small(option)) != 0; }
  void set(Option option) { options |= Small(option); }

  Word name;
  Word flavour_number;
  Word options;
  Word base;           // One of the file's classes, or `object`.
  Word root;           // NamedTuple, a base of enums such as IntEnum, or `object`.
  Word mixin;          // What its instances count as: `tuple`, `int`, `str` or `object`.
  Word attributes;     // A list of names and values. kUnset hides a base's attribute.
  Word annotated;      // A list of the names that its own body annotates.
  Word field_names;    // A list.
  Word fields;         // A list with a kField for each of those. State has one more, for the turn.
  Word members;        // Of an enum: a list, without aliases. See also flags.h.
  Word named_members;  // A list of names and members, with aliases.
};

// The items of a kField.
struct FieldEntry {
  bool is_positional() const { return in_init == kTrue && keyword_only != kTrue; }
  bool has_default() const { return value != kUnset || factory != kUnset; }

  Word name = kNone;
  Word value = kUnset;  // The default. In State, it is the slot of the global that holds that.
  Word factory = kUnset;
  Word in_init = kTrue;
  Word in_repr = kTrue;
  Word keyword_only = kUnset;  // If it is unset, the class decides.
};

inline const FieldEntry& FieldEntryOf(Word field) {
  return *reinterpret_cast<const FieldEntry*>(ObjectOf(field).items);
}
Word NewFieldRecord(Runtime& runtime, const FieldEntry& field);

// REQUIRES: IsFileClass(type).
inline const ClassEntry& EntryOfClass(const Runtime& runtime, Class type) {
  const size_t index = static_cast<size_t>(type) - static_cast<size_t>(Class::kFirstDefined);
  const Word entry = ItemsOf(runtime.globals[kClassesSlot])[1 + index];
  return *reinterpret_cast<const ClassEntry*>(ObjectOf(entry).items);
}
// The same. Throws Fault unless the top level is running.
ClassEntry& ChangeableEntry(Runtime& runtime, Class type);

// A new class, with what it inherits from `base`, which is one of the file's or `object`.
Class AddClass(Runtime& runtime, Word name, Class base);
// Adds a field, or replaces the inherited one of its name.
void AddField(Runtime& runtime, ClassEntry& entry, const FieldEntry& field);

// It is `object` until State has been defined.
Class StateClass(const Runtime& runtime);
void SetStateClass(Runtime& runtime, Class type);

// The attribute of a class or of its bases, as it was defined, or kUnset. `name` is a string or a
// string_view.
template <typename Name>
Word FindInClass(const Runtime& runtime, Class type, Name name) {
  while (IsFileClass(type)) {
    const ClassEntry& entry = EntryOfClass(runtime, type);
    if (const Word* found = FindNamed(ItemsOf(entry.attributes), name)) return *found;
    type = ClassInWord(entry.base);
  }
  return kUnset;
}

// Whether repr() writes the field with this index in FieldNames: see dataclasses.field(repr=).
bool IsFieldShown(const Runtime& runtime, Class type, size_t index);

}  // namespace zermelo::rules
