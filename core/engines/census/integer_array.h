// Containers for what a pass carries from positions to those that they lead to.

#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "core/base/array.h"
#include "core/base/integer.h"
#include "core/base/prefetch.h"

namespace zermelo {

// Items that come and go, each known by a number that is small because it is used again.
template <typename T>
class Pool {
 public:
  explicit Pool(Budget& budget) : items_(budget), free_(budget) {}

  size_t Add(T item) {
    if (free_.empty()) {
      items_.push_back(std::move(item));
      return items_.size() - 1;
    }
    const size_t number = free_.back();
    free_.Truncate(free_.size() - 1);
    items_[number] = std::move(item);
    return number;
  }
  T Take(size_t number) {
    free_.push_back(number);
    return std::move(items_[number]);
  }
  T& operator[](size_t number) { return items_[number]; }
  const T& operator[](size_t number) const { return items_[number]; }

 private:
  ChargedVector<T> items_;
  Array<size_t> free_;
};

// Integers of any size, in a word each while they are small. They start as 0.
class IntegerArray {
 public:
  explicit IntegerArray(Budget& budget) : words_(budget), big_(budget), digits_(budget) {}

  void GrowTo(size_t size);
  // Drops the first `count`, which must be 0.
  void DropFront(size_t count);

  void Prefetch(size_t i) const { StartLoading(words_.begin() + i); }
  bool is_zero(size_t i) const { return words_[i] == 0; }

  // Leaves 0.
  Integer Take(size_t i) {
    const int64_t word = std::exchange(words_[i], 0);
    return (word & 1) == 0 ? Integer(word >> 1) : TakeBig(word);
  }
  void Add(size_t i, const Integer& more) {
    int64_t doubled = 0;
    if (!AreSmall(i, more, doubled) || __builtin_add_overflow(words_[i], doubled, &doubled)) {
      Put(i, Take(i) + more);
    } else {
      words_[i] = doubled;
    }
  }
  void RaiseTo(size_t i, const Integer& least) {
    if (int64_t doubled = 0; AreSmall(i, least, doubled)) {
      words_[i] = std::max(words_[i], doubled);
    } else {
      Put(i, std::max(Take(i), least));
    }
  }

 private:
  bool AreSmall(size_t i, const Integer& other, int64_t& doubled) const {
    return (words_[i] & 1) == 0 && other.is_small() &&
           !__builtin_mul_overflow(other.small(), 2, &doubled);
  }
  Integer TakeBig(int64_t word);
  void Put(size_t i, Integer value);

  Array<int64_t> words_;  // | value | 0 |  or  | number in big_ | 1 |
  Pool<Integer> big_;
  MemoryCharge digits_;
};

// A sum of counts, which is quick for as long as each of them fits a word.
class Total {
 public:
  Total() = default;
  explicit Total(__uint128_t count) : small_(count) {}

  void Add(uint64_t count) { small_ += count; }
  void Add(const Integer& count) {
    count.is_small() ? Add(static_cast<uint64_t>(count.small())) : void(big_ += count);
  }
  void Add(const Total& other) {
    small_ += other.small_;
    big_ += other.big_;
  }
  Integer value() const;

 private:
  __uint128_t small_ = 0;
  Integer big_;
};

}  // namespace zermelo
