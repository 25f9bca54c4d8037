// Immutable sets of ints.

#pragma once

#include <array>
#include <bit>
#include <span>

#include "core/rules/runtime/runtime.h"

namespace zermelo::rules {

// Removes the least member from an immediate set, which is not empty.
inline Word TakeLeast(Word& set) {
  const Word least = Small(std::countr_zero(set) - 1);
  set &= set - 1;
  return least;
}

// The items of a sequence, or of a set in either of its forms.
class Members {
 public:
  explicit Members(Word items) {
    if (!IsImmediate(items)) {
      span_ = ItemsOf(items);
      return;
    }
    size_t count = 0;
    while (items != 0) spelt_out_[count++] = TakeLeast(items);
    span_ = {spelt_out_.data(), count};
  }
  Members(const Members&) = delete;
  Members& operator=(const Members&) = delete;

  std::span<const Word> span() const { return span_; }

 private:
  std::array<Word, kSmallSetEnd> spelt_out_;
  std::span<const Word> span_;
};

// The set of a new object's items, which are distinct and ascending.
Word FinishSet(const Object& members);

// Routines.
Word SetOf(Runtime& runtime, Word n);
Word ToSet(Runtime& runtime, Word sequence);
Word SetSize(Runtime& runtime, Word set);
Word SetSum(Runtime& runtime, Word set);
Word SetContains(Runtime& runtime, Word set, Word n);
Word Union(Runtime& runtime, Word a, Word b);
Word Intersection(Runtime& runtime, Word a, Word b);
Word Difference(Runtime& runtime, Word a, Word b);
Word SymmetricDifference(Runtime& runtime, Word a, Word b);

}  // namespace zermelo::rules
