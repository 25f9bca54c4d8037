#pragma once

#include "core/rules/runtime/hot/runtime.h"

namespace zermelo::rules {

// Makes fields of the annotated names of a new class that is based on NamedTuple.
void DefineNamedTupleFields(Runtime& runtime, Class type);

// collections.namedtuple. `defaults` are those of the last fields, or None. With `typed`, each of
// `names` is a name and a type, as typing.NamedTuple takes them.
Word MakeNamedTupleClass(Runtime& runtime, Word name, Word names, Word defaults, bool typed);

}  // namespace zermelo::rules
