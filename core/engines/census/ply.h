#pragma once

#include <cstddef>
#include <cstdint>

#include "core/base/array.h"
#include "core/base/integer.h"
#include "core/base/prefetch.h"
#include "core/base/word_index.h"

namespace zermelo {

// Integers of any size, in a word each while they are small.
class IntegerArray {
 public:
  explicit IntegerArray(Budget& budget) : words_(budget), big_(budget), digits_(budget) {}

  Integer operator[](size_t i) const {
    return (words_[i] & 1) == 0 ? Integer(words_[i] >> 1) : big_[words_[i] >> 1];
  }
  size_t size() const { return words_.size(); }
  void PushZero() { words_.push_back(0); }
  void Add(size_t i, const Integer& more) {
    int64_t doubled = 0;
    if ((words_[i] & 1) != 0 || !more.is_small() ||
        __builtin_mul_overflow(more.small(), 2, &doubled) ||
        __builtin_add_overflow(words_[i], doubled, &doubled)) {
      AddBig(i, more);
    } else {
      words_[i] = doubled;
    }
  }
  void Prefetch(size_t i) const { StartLoading(words_.begin() + i); }
  void Clear();

 private:
  void AddBig(size_t i, const Integer& more);

  Array<int64_t> words_;  // | value | 0 |  or  | place in big_ | 1 |
  ChargedVector<Integer> big_;
  MemoryCharge digits_;
};

// The ways of playing some number of plies, merged by the position and the margin that they reach.
// Each such pair is an arrival.
class Ply {
 public:
  using Id = WordIndex::Id;

  Ply(bool scored, Budget& budget);

  // Empties it. It is smallest if no position below `likely_first` arrives.
  void Reset(Id likely_first);

  // `margin` is the first player's lead, counted from the root.
  void Add(Id id, const Integer& margin, const Integer& ways) {
    if (is_run_ && id - base_ <= size()) {
      if (id - base_ == size()) ways_.PushZero();
      ways_.Add(id - base_, ways);
      return;
    }
    if (is_run_) ExpandRun();
    if (id < base_) Rebase();
    first_of_.Extend(id - base_ + 1, 0);
    uint32_t& first = first_of_[id - base_];
    if (first == 0) {
      first = Append(id, margin);
      ++positions_;
    }
    ways_.Add((scored_ ? ArrivalIndexOf(id, margin) : first) - 1, ways);
  }
  // Starts loading what Add will probably need.
  void Prefetch(Id id) const {
    if (id - base_ < first_of_.size()) StartLoading(&first_of_[id - base_]);
    if (id - base_ < size()) ways_.Prefetch(id - base_);
  }

  size_t size() const { return ways_.size(); }
  uint64_t positions() const { return is_run_ ? size() : positions_; }

  Id id(size_t arrival) const { return is_run_ ? static_cast<Id>(base_ + arrival) : ids_[arrival]; }
  Integer margin(size_t arrival) const { return scored_ ? margins_[arrival] : 0; }
  Integer ways(size_t arrival) const { return ways_[arrival]; }
  // Whether no earlier arrival is at the same position.
  bool is_first(size_t arrival) const {
    return is_run_ || first_of_[ids_[arrival] - base_] == arrival + 1;
  }

 private:
  // Places of arrivals are counted from 1.
  uint32_t Append(Id id, const Integer& margin);
  uint32_t ArrivalIndexOf(Id id, const Integer& margin);
  void ExpandRun();
  void Rebase();

  bool scored_;
  Budget& budget_;
  Array<Id> ids_;
  IntegerArray margins_;
  IntegerArray ways_;
  uint64_t positions_ = 0;

  Id base_ = 0;
  // While arrival i is at position base_ + i, as in most games, only the ways are kept.
  bool is_run_;
  bool keeps_base_ = false;   // Once an early position has arrived, others will.
  Array<uint32_t> first_of_;  // The first arrival at position base_ + i.
  WordIndex others_;          // Later ones, by position and margin.
  Array<uint32_t> place_of_other_;
};

}  // namespace zermelo
