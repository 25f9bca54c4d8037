#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "core/base/budget.h"

namespace zermelo {

// Has the system provide a large array's memory before it is filled. Otherwise the threads, which
// follow each other closely, would all wait while one did that. Not thread-safe.
class PageToucher {
 public:
  PageToucher() = default;
  // `bytes` start a page. If they are `read_in_order`, huge pages matter only for what they cost.
  PageToucher(std::span<uint8_t> bytes, bool read_in_order);

  // Each does whole pieces of a few megabytes.
  void TouchBefore(size_t end, int threads, const Budget& budget);
  void TouchNext(const Budget& budget) { TouchBefore(touched_ + 1, 1, budget); }
  bool is_done() const { return touched_ >= bytes_.size(); }

 private:
  std::span<uint8_t> bytes_;
  bool may_use_small_pages_ = false;
  size_t touched_ = 0;
  int slow_pieces_ = 0;
};

}  // namespace zermelo
