#pragma once

#include <cstddef>
#include <span>

#include "absl/functional/function_ref.h"
#include "core/rules/runtime/hot/runtime.h"

namespace zermelo::rules {

// Dicts, which keep their entries in the order of insertion. Each `dict` is a kDict of any subclass.

// `factory` is that of a defaultdict.
Word NewDict(Runtime& runtime, Class subclass = Class::kObject, Word factory = kNone);
// A writable one, of the same class.
Word CopyDict(Runtime& runtime, Word dict);
size_t DictSize(Word dict);
Word DictFactory(Word dict);

// Gives kUnset if the key is not there, as does DictErase.
Word DictFind(Runtime& runtime, Word dict, Word key);
// These two throw Fault if the dict is read-only.
void DictPut(Runtime& runtime, Word dict, Word key, Word value);
Word DictErase(Runtime& runtime, Word dict, Word key);

// Throws Fault if `visit` changes the dict's size.
void ForEachEntry(Word dict, absl::FunctionRef<void(Word key, Word value)> visit);

// A routine: a dict display. The tuple holds keys and values in turn, and where a key is kUnset,
// the value is a dict to take all entries from.
Word DictOf(Runtime& runtime, Word entries);

}  // namespace zermelo::rules
