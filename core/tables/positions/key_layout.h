#pragma once

#include <algorithm>
#include <compare>
#include <cstddef>
#include <cstdint>

#include "core/game/position.h"
#include "core/runs/records.h"

namespace zermelo {

// The order of positions in runs and in tables: by size, and then as numbers whose lowest word
// comes first.
inline std::strong_ordering ComparePositions(PositionView a, PositionView b) {
  if (a.size() != b.size()) return a.size() <=> b.size();
  size_t word = a.size() - 1;
  while (word > 0 && a[word] == b[word]) --word;
  return a[word] <=> b[word];
}

// Makes positions into keys of one width, which have that order. If their sizes vary, a key is the
// position, zeros, and the size.
struct KeyLayout {
  bool operator==(const KeyLayout&) const = default;

  size_t key_words() const { return most_words + (varies ? 1 : 0); }
  bool Fits(size_t size) const { return varies ? size <= most_words : size == most_words; }
  // Makes it fit that size too.
  void Admit(size_t size) {
    varies = varies || (most_words != 0 && size != most_words);
    most_words = std::max(most_words, size);
  }

  // REQUIRES: it fits.
  void Write(PositionView position, uint64_t* key) const {
    CopyFewWords(position.data(), position.size(), key);
    if (!varies) return;
    std::fill(key + position.size(), key + most_words, 0);
    key[most_words] = position.size();
  }
  PositionView Read(const uint64_t* key) const {
    return {key, varies ? key[most_words] : most_words};
  }

  size_t most_words = 0;
  bool varies = false;
};

}  // namespace zermelo
