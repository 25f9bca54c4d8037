// Strings of one character, of which boards are made.

#pragma once

#include "core/rules/runtime/hot/sequences.h"

namespace zermelo::rules {

// As on the heap, the item follows its header.
struct OneCharacterText {
  Object object;
  Word code;
};

inline constexpr size_t kAsciiCodes = 128;

[[gnu::cold]] ZERMELO_ONLY_READS Object& NewCharacter(Runtime& runtime, Word code);

// REQUIRES: the code is that of a character.
inline Object& Character(Runtime& runtime, Word code) {
  if (code / 2 < kAsciiCodes) [[likely]] {
    return runtime.ascii_texts[code / 2].object;
  }
  return NewCharacter(runtime, code);
}

// The code of its only character, or -1.
inline int64_t OnlyCode(const Object& text) {
  return text.size == 1 ? SmallValue(text.items[0]) : -1;
}

// Most strings that rules compare are a few characters long.
inline bool TextsEqual(const Object& a, const Object& b) {
  if (a.size != b.size) return false;
  for (size_t i = 0; i < a.size; ++i) {
    if (a.items[i] != b.items[i]) return false;
  }
  return true;
}

}  // namespace zermelo::rules
