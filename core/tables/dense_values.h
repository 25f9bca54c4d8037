#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/base/array.h"

namespace zermelo {

// Values of one-word keys, found with no hashing, for as long as the keys are dense.
//
// A key's low byte picks a row, and the rest a place in it. That suits both a few narrow fields and
// one integer of any size, whose length is packed below its digits.
class DenseValues {
 public:
  static constexpr uint32_t kAbsent = UINT32_MAX;

  explicit DenseValues(Budget& budget) : budget_(budget) {}

  uint32_t Find(uint64_t key) const {
    const size_t row = key % kRows;
    return row < rows_.size() && key / kRows < rows_[row].size() ? rows_[row][key / kRows]
                                                                 : kAbsent;
  }

  // Keeps the value, unless the rows would then have more than `most` places in all.
  void Offer(uint64_t key, uint32_t value, size_t most) {
    const size_t row = key % kRows;
    const size_t place = key / kRows;
    const size_t has = row < rows_.size() ? rows_[row].size() : 0;
    if (place >= has) {
      if (places_ + place + 1 - has > most) return;
      while (rows_.size() <= row) rows_.emplace_back(budget_);
      rows_[row].Extend(place + 1, kAbsent);
      places_ += place + 1 - has;
    }
    rows_[row][place] = value;
  }

 private:
  static constexpr size_t kRows = 256;

  Budget& budget_;
  std::vector<Array<uint32_t>> rows_;
  size_t places_ = 0;
};

}  // namespace zermelo
