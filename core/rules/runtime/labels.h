// A label is a run of values: ints, strings, and lists or tuples of those. A comma would end a move
// in a list of them, so it is written as a colon, and takes one space after it along.

#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "absl/functional/function_ref.h"
#include "core/base/array.h"
#include "core/rules/ir/word.h"

namespace zermelo::rules {

std::string LabelText(std::span<const Word> label);

// Visits the words to hash for a string or a big int, as an immediate is hashed. Throws Fault if it
// cannot be part of a label.
void ForEachAtom(Word piece, absl::FunctionRef<void(uint64_t)> visit);

// The labels of one position so far. It keeps a 64-bit hash of each one's text, which it works out
// without writing the text. Ints that come in rising order, as most do, need no hash.
class LabelSet {
 public:
  explicit LabelSet(Budget& budget) : budget_(budget), rising_(budget), slots_(budget) {}

  void Clear() {
    ++generation_;
    count_ = 0;
    rising_.Truncate(0);
  }

  // Throws Fault if the label is malformed, a repeat, or one too many.
  void Add(std::span<const Word> label);

 private:
  struct Slot {
    uint64_t hash;
    uint64_t generation;  // The slot is free unless this is the current one.
  };

  uint64_t Hash(std::span<const Word> label) const;
  bool Insert(uint64_t hash);
  void Grow();

  Budget& budget_;
  Array<Word> rising_;  // All the labels, for as long as they are rising immediates.
  Array<Slot> slots_;
  uint64_t generation_ = 1;
  size_t count_ = 0;
};

}  // namespace zermelo::rules
