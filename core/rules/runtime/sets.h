#pragma once

#include <array>
#include <span>

#include "core/rules/runtime/hot/sets.h"

namespace zermelo::rules {

// The items of a sequence, or of a set in either of its forms.
class Members {
 public:
  explicit Members(Word items) {
    if (!IsSmallSet(items)) {
      span_ = ItemsOf(items);
      return;
    }
    size_t count = 0;
    ForEachMember(items, [&](Word member) { spelt_out_[count++] = member; });
    span_ = {spelt_out_.data(), count};
  }
  Members(const Members&) = delete;
  Members& operator=(const Members&) = delete;

  std::span<const Word> span() const { return span_; }

 private:
  std::array<Word, kSmallSetEnd> spelt_out_;
  std::span<const Word> span_;
};

}  // namespace zermelo::rules
