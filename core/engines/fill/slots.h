#pragma once

#include <algorithm>
#include <cstdint>

#include "core/base/array.h"
#include "core/kernels/array_kernel.h"

namespace zermelo {

// Where the points of a form have their codes. That is at their indexes, unless the form is
// compact.
class Slots {
 public:
  Slots(const ArrayForm& form, Budget& budget);

  // REQUIRES: the point with this index is within the limits.
  uint64_t Of(uint64_t index) const {
    return left_out_.empty() ? index : index - left_out_[index / row_size_];
  }
  uint64_t count() const { return count_; }
  // About how many the points below this index have.
  uint64_t CountBefore(uint64_t index) const {
    return static_cast<uint64_t>(std::clamp<int64_t>(static_cast<int64_t>(Of(index - 1)) + 1, 0,
                                                     static_cast<int64_t>(count_)));
  }
  // As in FillJob.
  const uint64_t* left_out() const { return left_out_.begin(); }

 private:
  uint64_t row_size_;
  uint64_t count_;
  Array<uint64_t> left_out_;
};

}  // namespace zermelo
