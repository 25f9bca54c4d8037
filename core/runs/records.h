// Records of a fixed number of words, which lie end to end.

#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>

#include "absl/container/inlined_vector.h"
#include "core/base/array.h"

namespace zermelo {

using RecordWords = absl::InlinedVector<uint64_t, 4>;

// A record is a payload and then a key. Keys are ordered as numbers whose lowest word comes first.
struct RecordFormat {
  size_t width() const { return payload_words + key_words; }

  // Of the keys of two records.
  [[gnu::always_inline]] std::strong_ordering Compare(const uint64_t* a, const uint64_t* b) const {
    size_t word = width() - 1;
    while (word > payload_words && a[word] == b[word]) --word;
    return a[word] <=> b[word];
  }

  // How many of `count` sorted records have a key below that of `bound`, or with `or_equal` not
  // above it.
  size_t CountBelow(const uint64_t* records, size_t count, const uint64_t* bound,
                    bool or_equal = false) const;

  size_t payload_words = 0;
  size_t key_words = 1;
  // Folds the payload of a record into that of another with the same key, in a way that does not
  // depend on their order. It may throw. Without it, such payloads must be equal.
  std::function<void(uint64_t* kept, const uint64_t* other)> combine;
};

// Sorts by key, in no set order among equals. `scratch` is made as large as the records.
void SortRecords(const RecordFormat& format, std::span<uint64_t> records, Array<uint64_t>& scratch);

// Sorts, and leaves one record for each key.
void SortAndCombine(const RecordFormat& format, Array<uint64_t>& records, Array<uint64_t>& scratch);

// Calls `work` with a std::integral_constant: the width if it is small, for which code is worth
// specialising, or else 0.
template <typename Work>
void WithWidth(size_t width, Work work) {
  switch (width) {
    case 1:
      return work(std::integral_constant<size_t, 1>());
    case 2:
      return work(std::integral_constant<size_t, 2>());
    case 3:
      return work(std::integral_constant<size_t, 3>());
    case 4:
      return work(std::integral_constant<size_t, 4>());
    default:
      return work(std::integral_constant<size_t, 0>());
  }
}

// For a few words, this is quicker than the call that std::copy_n becomes. They must not overlap.
inline void CopyFewWords(const uint64_t* from, size_t count, uint64_t* to) {
  for (size_t i = 0; i < count; ++i) {
    to[i] = from[i];
    asm("");  // Or the compiler makes that call of it.
  }
}

}  // namespace zermelo
