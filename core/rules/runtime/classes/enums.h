#pragma once

#include "core/rules/ir/operator.h"
#include "core/rules/runtime/call_arguments.h"
#include "core/rules/runtime/classes/classes.h"

namespace zermelo::rules {

inline Word ValueOfEnumMember(Word member) { return AttributesOf(member)[3]; }

// What auto() gives is a kAuto, whose first item is kUnset until its enum is defined, and then its
// value. So `BOTH = LEFT | RIGHT` in the class's body must wait too: this gives a kAuto that also
// holds the operation and its operands, or kUnset if neither operand is a kAuto.
Word OperateOnAutos(Runtime& runtime, Operator operation, Word a, Word b);

// Makes members of those attributes of a new enum that are not methods or private.
void DefineEnumMembers(Runtime& runtime, Class type);

// Enum("Colour", "RED GREEN"), for a base such as that. `start` is the first value, or kUnset.
Word MakeEnumFromNames(Runtime& runtime, Class base, Word name, Word names, Word start);

// Colour(value).
Word EnumMemberWithValue(Runtime& runtime, Class type, const CallArguments& given);

// For @unique: throws Fault if the enum has an alias.
void RequireUniqueMembers(const Runtime& runtime, Class type);

}  // namespace zermelo::rules
