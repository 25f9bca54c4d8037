#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/rules/runtime/hot/runtime.h"

namespace zermelo::rules {

// The strings that name attributes, fields and arguments. Those that compiled code passes are
// interned constants, so a search goes by address first, and only then by content.

bool NameIs(Word name, std::string_view spelling);
// The program's constant with this text, or else a new string.
Word InternName(Runtime& runtime, std::string_view spelling);

// The index of `name` among every `stride`th of `words`, or else their number.
size_t IndexOfName(std::span<const Word> words, Word name, size_t stride = 1);

// `pairs` holds names and values in turn. These give the value's address, or null.
inline const Word* FindNamed(std::span<const Word> pairs, Word name) {
  const size_t at = IndexOfName(pairs, name, 2);
  return at < pairs.size() ? &pairs[at + 1] : nullptr;
}
const Word* FindNamed(std::span<const Word> pairs, std::string_view name);
// Replaces a value or adds a pair, in an instance or a list of pairs.
void PutNamed(Runtime& runtime, Word holder, Word name, Word held);

// A new list: of the words in a string such as "x, y z", or of the items of any other iterable.
Word ListOfNames(Runtime& runtime, Word names);
// For a message. It takes every `stride`th of `words`.
void AppendSpellings(std::span<const Word> words, size_t stride, std::vector<std::string>& out);

}  // namespace zermelo::rules
