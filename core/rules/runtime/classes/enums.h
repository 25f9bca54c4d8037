#pragma once

#include "core/rules/runtime/call_arguments.h"
#include "core/rules/runtime/classes/classes.h"

namespace zermelo::rules {

inline Word ValueOfEnumMember(Word member) { return AttributesOf(member)[3]; }

// Makes members of those attributes of a new enum that are not methods or private.
void DefineEnumMembers(Runtime& runtime, Class type);

// Enum("Colour", "RED GREEN"), for one of the three bases. `start` is the first value, or kUnset.
Word MakeEnumFromNames(Runtime& runtime, Class base, Word name, Word names, Word start);

// Colour(value).
Word EnumMemberWithValue(Runtime& runtime, Class type, const CallArguments& given);

// For @unique: throws Fault if the enum has an alias.
void RequireUniqueMembers(const Runtime& runtime, Class type);

}  // namespace zermelo::rules
