#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string_view>

#include "core/rules/runtime/hot/runtime.h"

namespace zermelo::rules {

// The classes that a file defines, and their instances.
//
// A class is a tagged number. All that is known of it is in the global kClassesSlot (see
// class_table.h), so classes are made only while the top level runs.
//
// A named tuple is a kTuple, and a State a kState. Any other instance, or a copy of a State, is a
// kInstance, which holds a serial number, and then a name and a value for each attribute. A
// dataclass's fields come first, and an enum's members have `name` and `value` first.

inline constexpr uint32_t kClassesSlot = 0;

constexpr bool IsFileClass(Class type) { return type >= Class::kFirstDefined; }
constexpr Class ClassInWord(Word type) { return static_cast<Class>(NumberOf(type)); }

enum class Flavour : uint8_t { kBuiltin, kPlain, kDataclass, kNamedTuple, kEnum, kState };

Flavour FlavourOf(const Runtime& runtime, Class type);
// The strings that name the fields of a dataclass, a named tuple or State.
std::span<const Word> FieldNames(const Runtime& runtime, Class type);
// Of an enum, in order and without aliases.
std::span<const Word> EnumMembers(const Runtime& runtime, Class type);
// REQUIRES: it is no flag.
size_t EnumIndex(const Runtime& runtime, Word member);
// Whether a dataclass was given order=True.
bool IsOrdered(const Runtime& runtime, Class type);
// The class of this name, or kUnset.
Word FindClass(const Runtime& runtime, std::string_view name);

// With no attributes, and without running any of the rules' code.
Word NewInstance(Runtime& runtime, Class type);
// Names and values, in turn.
inline std::span<Word> AttributesOf(Word instance) { return ItemsOf(instance).subspan(1); }
// As object.__setattr__ does, even if the class is frozen.
void PutAttribute(Runtime& runtime, Word instance, Word name, Word value);

// The function of this name, such as "__len__", in the class that the file defined for `value`, or
// kUnset. It is quick to say so of the built-in classes.
Word FindSpecial(const Runtime& runtime, Word value, std::string_view name);
// Calls it, if it is there, and otherwise gives kUnset. So it does for NotImplemented.
Word CallSpecial(Runtime& runtime, Word value, std::string_view name,
                 std::initializer_list<Word> arguments = {});

// Routines.

// A class statement, before its decorators. `bases` is a tuple. `members` is a tuple with a name, a
// value or kUnset, and True if it is annotated, for each name in the body. The class named State
// has the fields of Program::fields, whatever its bases and decorators.
Word MakeClass(Runtime& runtime, Word name, Word bases, Word members);
// `methods` is what MethodsNamed gives for the name, as an immediate.
Word GetAttribute(Runtime& runtime, Word value, Word name, Word methods);
Word SetAttribute(Runtime& runtime, Word value, Word name, Word attribute);
// The default that dataclasses.field(...) stands for, or else the value itself.
Word DefaultOfField(Runtime& runtime, Word value);
// A kState as it stands, or the one with the attributes of a copy: see state_class.h.
Word AsState(Runtime& runtime, Word value, Word what);

}  // namespace zermelo::rules
