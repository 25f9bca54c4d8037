// The class State. Its values are kStates, and their copies, which are kInstances with the fields
// and then `turn` as attributes.

#pragma once

#include <cstddef>

#include "core/rules/runtime/call_arguments.h"

namespace zermelo::rules {

// Makes State of a class that has been given its attributes.
void DefineStateClass(Runtime& runtime, Class type);

// The default of the field with this index, or kUnset.
Word StartOfStateField(const Runtime& runtime, size_t index);

Word ConstructState(Runtime& runtime, const CallArguments& given);
// Of a kState it gives a kState, and of a copy, a copy.
Word ReplaceInState(Runtime& runtime, Word state, const CallArguments& changes);
// A copy of a kState, with the very same values.
Word AssignableCopyOfState(Runtime& runtime, Word state);

[[noreturn]] void FailStateIsReadOnly();

}  // namespace zermelo::rules
