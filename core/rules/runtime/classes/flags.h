// Enums that are based on Flag or IntFlag.
//
// An instance of one is a "flag". Its serial number is its value, so two of one class are equal,
// hashed and ranked by that. A value that the class names has one instance. Any other is made when
// it is needed, with kUnset for a name. EnumMembers has only the members of one bit.

#pragma once

#include "core/rules/ir/operator.h"
#include "core/rules/runtime/classes/class_table.h"

namespace zermelo::rules {

inline bool IsFlagClass(const Runtime& runtime, Class type) {
  return IsFileClass(type) && ClassInWord(EntryOfClass(runtime, type).root) >= Class::kFlag;
}
inline bool IsFlag(const Runtime& runtime, Word value) {
  return Is(value, Object::Kind::kInstance) && IsFlagClass(runtime, ObjectOf(value).subclass);
}
inline uint64_t BitsOfFlag(Word flag) { return SmallValue(ItemsOf(flag)[0]); }
// Whether a flag or any other enum's member is one that its class names.
inline bool IsNamedMember(Word member) { return AttributesOf(member)[1] != kUnset; }

// The member with this value, which is new unless the class has one. It is for the caller to put in
// `named_members`.
Word DefineFlag(Runtime& runtime, Class type, Word name, Word value);

// Colour(value). Throws Fault unless it is an int that the class allows.
Word FlagWithValue(Runtime& runtime, Class type, Word value);

// Such as "RED|BLUE", or None if no member is part of it.
Word NameOfFlag(Runtime& runtime, Word flag);
// A tuple of those of one bit.
Word MembersOfFlag(Runtime& runtime, Word flag);
bool FlagContains(Runtime& runtime, Word flag, Word item);

// `a & b`, `a | b` or `a ^ b`, if that gives a flag, and otherwise kUnset.
Word OperateOnFlags(Runtime& runtime, Operator operation, Word a, Word b);
Word InvertFlag(Runtime& runtime, Word flag);

}  // namespace zermelo::rules
