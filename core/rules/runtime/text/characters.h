#pragma once

#include "core/rules/ir/word.h"

namespace zermelo::rules {

// The classes and cases of characters. Each `code` is an item of a string. Beyond ASCII the answers
// are those of the C library's locale C.UTF-8, and it is a Fault if that is missing.

constexpr bool IsAsciiCode(Word code) { return code < Small(128); }
// Only 0 to 9 count.
constexpr bool IsDigitCode(Word code) { return code >= Small('0') && code <= Small('9'); }
bool IsSpaceCode(Word code);
bool IsLineBreakCode(Word code);
bool IsLetterCode(Word code);
bool IsUpperCode(Word code);
bool IsLowerCode(Word code);
// Whether repr writes it without an escape.
bool IsPrintableCode(Word code);

Word UpperCode(Word code);
Word LowerCode(Word code);

}  // namespace zermelo::rules
