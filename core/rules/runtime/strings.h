// Strings, which are sequences of code points, and the writing of values as text.

#pragma once

#include <string>
#include <string_view>

#include "core/rules/ir/program.h"
#include "core/rules/runtime/hot/runtime.h"

namespace zermelo::rules {

Word FromUtf8(Heap& heap, std::string_view text);
std::string ToUtf8(Word text);

// As Python's str() or repr() would write it.
std::string Write(Runtime& runtime, Word value, const Shape& shape, bool as_repr);

// Routines.
Word Chr(Runtime& runtime, Word code);
Word Ord(Runtime& runtime, Word text);
Word ParseInt(Runtime& runtime, Word text, Word base);
Word FindText(Runtime& runtime, Word text, Word part);
Word CountText(Runtime& runtime, Word text, Word part);
Word Join(Runtime& runtime, Word separator, Word texts);
Word Str(Runtime& runtime, Word value, Word shape, Word as_repr);
Word Format(Runtime& runtime, Word value, Word format);

}  // namespace zermelo::rules
