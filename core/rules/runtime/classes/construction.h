// Making instances of the file's classes.

#pragma once

#include <span>

#include "core/rules/runtime/call_arguments.h"
#include "core/rules/runtime/library/library.h"

namespace zermelo::rules {

// A call of one of the file's classes.
Word ConstructInstance(Runtime& runtime, Class type, const CallArguments& given);

inline Word NextInstanceSerial(Runtime& runtime) { return Small(runtime.instances++); }
// A new writable instance with the same attributes.
Word CopyOfInstance(Runtime& runtime, Word instance);

// MatchFields for a dataclass or a named tuple, with the defaults filled in. Only a field that
// __init__ does not take may be left unset.
void MatchFieldsOrDefaults(Runtime& runtime, Class type, const CallArguments& given,
                           std::span<Word> out);

// The field with this index in FieldNames, of an instance, a named tuple or a State.
Word FieldOfValue(const Runtime& runtime, Word value, size_t index);

// `_replace` and dataclasses.replace. The changes all have names.
Word ReplaceFields(Runtime& runtime, Word value, const CallArguments& changes);
// The same as a Builtin, which takes the value and a dict.
Word ReplaceFieldsFromDict(Runtime& runtime, Builtin::Arguments arguments);

}  // namespace zermelo::rules
