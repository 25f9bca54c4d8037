#include "core/engines/census/integer_array.h"

namespace zermelo {

void IntegerArray::GrowTo(size_t size) {
  if (size <= words_.size()) return;
  // The first size is often the last. Words beyond the size are always 0.
  words_.empty() ? words_.Resize(size) : words_.MakeRoom(size - words_.size());
  words_.SetSize(size);
}

void IntegerArray::DropFront(size_t count) {
  int64_t* end = std::copy(words_.begin() + count, words_.end(), words_.begin());
  std::fill(end, words_.end(), 0);
  words_.Truncate(words_.size() - count);
}

Integer IntegerArray::TakeBig(int64_t word) {
  Integer value = big_.Take(word >> 1);
  digits_.Remove(value.heap_bytes());
  return value;
}

void IntegerArray::Put(size_t i, Integer value) {
  if (int64_t doubled = 0; AreSmall(i, value, doubled)) {
    words_[i] = doubled;
    return;
  }
  digits_.Add(value.heap_bytes());
  words_[i] = static_cast<int64_t>(big_.Add(std::move(value))) * 2 + 1;
}

Integer Total::value() const {
  if (small_ <= INT64_MAX) return big_ + static_cast<int64_t>(small_);
  const mpz_class high = static_cast<uint64_t>(small_ >> 64);
  return big_ + Integer(mpz_class((high << 64) + static_cast<uint64_t>(small_)));
}

}  // namespace zermelo
