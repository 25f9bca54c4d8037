#pragma once

#include <cstddef>
#include <span>

#include "core/rules/runtime/regex/pattern.h"

namespace zermelo::rules {

// The items of a kMatch. The marks are the start and end of each group, or -1 if it took no part.
inline constexpr size_t kPatternOfMatch = 0;
inline constexpr size_t kTextOfMatch = 1;
inline constexpr size_t kMarksOfMatch = 2;

// In each of these, `group` is a number or a name.

// Its start and end.
std::span<const Word> MarksOfGroup(Runtime& runtime, Word match, Word group);
// Its text, or `otherwise` if it took no part.
Word GroupOfMatch(Runtime& runtime, Word match, Word group, Word otherwise = kNone);

// A tuple of the groups from 1 on.
Word GroupsOfMatch(Runtime& runtime, Word match, Word otherwise);
// Adds a template such as "\2-\g<name>" to `out`, with its groups filled in.
void ExpandTemplate(Runtime& runtime, Word match, TextSpan form, TextBuilder& out);

}  // namespace zermelo::rules
