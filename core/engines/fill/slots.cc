#include "core/engines/fill/slots.h"

namespace zermelo {

Slots::Slots(const ArrayForm& form, Budget& budget)
    : row_size_(form.box.axes[form.inner].size * form.box.axes[kTurnAxis].size),
      count_(form.is_compact != 0 ? 0 : form.box.size),
      left_out_(budget) {
  const Axis& inner = form.box.axes[form.inner];
  for (uint64_t row = 0; form.is_compact != 0 && row < form.box.size; row += row_size_) {
    budget.Poll();
    const auto [low, high] = form.InnerSpan(form, form.box.PointOf(row).data());
    const uint64_t first = row + inner.DigitOf(inner.is_reversed != 0 ? high : low) * inner.stride;
    left_out_.push_back(first - count_);
    if (low <= high) count_ += (high - low + 1) * inner.stride;
  }
}

}  // namespace zermelo
