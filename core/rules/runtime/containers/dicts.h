#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "absl/functional/function_ref.h"
#include "core/rules/runtime/hot/runtime.h"

namespace zermelo::rules {

// Dicts, which keep their entries in the order of insertion. Each `dict` is a kDict of any
// subclass.

inline bool IsDict(Word value) { return Is(value, Object::Kind::kDict); }
inline bool IsCounter(Word value) {
  return IsDict(value) && ObjectOf(value).subclass == Class::kCounter;
}
// Whether it is what keys(), values() or items() gives.
inline bool IsDictView(Word value) {
  return Is(value, Object::Kind::kRecord) && ObjectOf(value).subclass >= Class::kKeys &&
         ObjectOf(value).subclass <= Class::kItems;
}

// `factory` is that of a defaultdict.
Word NewDict(Runtime& runtime, Class subclass = Class::kObject, Word factory = kNone);
// A writable one, of the same class.
Word CopyDict(Runtime& runtime, Word dict);
size_t DictSize(Word dict);
Word DictFactory(Word dict);

// A permanent dict can lend its keys, and its index, to dicts that have some of them.
bool CanLendKeys(Word dict);
// Sets the dict's value, or kUnset, for each key of the lender. Returns false if it has others.
bool ValuesByKeys(Runtime& runtime, Word dict, Word lender, std::span<Word> values);
// A read-only dict of the keys whose bits are set, with a value for each of those.
Word DictWithKeys(Runtime& runtime, Word lender, std::span<const uint64_t> is_there,
                  const Word* values);

// Gives kUnset if the key is not there, as does DictErase.
Word DictFind(Runtime& runtime, Word dict, Word key);
// The value, or 0 if the key is not there.
Word CountIn(Runtime& runtime, Word dict, Word key);
// REQUIRES: it is not empty.
Word DictLastKey(Word dict);
[[noreturn]] void FailMissingKey(Runtime& runtime, Word key);

// These four throw Fault if the dict is read-only.
void DictPut(Runtime& runtime, Word dict, Word key, Word value);
Word DictErase(Runtime& runtime, Word dict, Word key);
void DictClear(Word dict);
// `source` is a dict, or an iterable of pairs.
void DictUpdate(Runtime& runtime, Word dict, Word source);

// Throws Fault if `visit` changes the dict's size.
void ForEachEntry(Word dict, absl::FunctionRef<void(Word key, Word value)> visit);

// What Iterate and Step do for a dict. `view` is kKeys, kValues or kItems. The cursor's first item
// is the dict.
Word NewDictCursor(Runtime& runtime, Word dict, Class view);
Word StepDictCursor(Runtime& runtime, Word cursor, int64_t index);

// A routine: a dict display. The tuple holds keys and values in turn, and where a key is kUnset,
// the value is a dict to take all entries from.
Word DictOf(Runtime& runtime, Word entries);
// A routine: dict(source).
Word DictFrom(Runtime& runtime, Word source);

}  // namespace zermelo::rules
