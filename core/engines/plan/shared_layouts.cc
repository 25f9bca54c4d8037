#include "core/engines/plan/shared_layouts.h"

#include <algorithm>
#include <functional>
#include <utility>

#include "core/engines/arrays/survey.h"

namespace zermelo {

auto SharedLayouts::Starts::Of(const MoveList& positions, Coordinates& coordinates)
    -> std::optional<Starts> {
  Starts starts{};
  Point point{};
  for (size_t i = 0; i < positions.size(); ++i) {
    if (!coordinates.Read(positions.target(i), point)) return std::nullopt;
    if (i == 0) starts = {point, point};
    std::ranges::transform(starts.low, point, starts.low.begin(), std::ranges::min);
    std::ranges::transform(starts.high, point, starts.high.begin(), std::ranges::max);
  }
  return starts;
}

std::optional<ArrayForm> SharedLayouts::Layout::MovedTo(const Starts& to,
                                                        const Coordinates& coordinates) const {
  const std::span<const Coordinates::Range> allowed = coordinates.ranges();
  if (allowed.size() != ranges.size()) return std::nullopt;
  ArrayForm moved = form;
  for (size_t i = kTurnAxis + 1; i < ranges.size(); ++i) {
    if (allowed[i].is_mask != ranges[i].is_mask) return std::nullopt;
    Axis& axis = moved.box.axes[i];
    // A side that was at a declared bound moves with that.
    int64_t low = axis.low == ranges[i].low ? allowed[i].low.value_or(axis.low) : axis.low;
    int64_t high =
        axis.high() == ranges[i].high ? allowed[i].high.value_or(axis.high()) : axis.high();
    low = std::clamp(low, allowed[i].low.value_or(INT64_MIN), to.low[i]);
    high = std::clamp(high, to.high[i], allowed[i].high.value_or(INT64_MAX));
    if (starts.low[i] == axis.low) low = to.low[i];
    if (starts.high[i] == axis.high()) high = to.high[i];
    axis.low = low;
    axis.size = static_cast<uint64_t>(high - low) + 1;
  }
  std::vector<size_t> order;
  for (size_t i = kTurnAxis + 1; i < ranges.size(); ++i) {
    if (i != form.inner) order.push_back(i);
  }
  std::ranges::sort(order, std::greater(), [&](size_t i) {
    return std::pair(form.box.axes[i].stride, form.box.axes[i].size);
  });
  order.insert(order.end(), {form.inner, kTurnAxis});
  if (!SetStrides(order, moved.box) || static_cast<double>(moved.box.size) > most_points) {
    return std::nullopt;
  }
  return moved;
}

bool SharedLayouts::AddWork(double work, double first) {
  const std::scoped_lock lock(mutex_);
  work_ += work;
  if (work_ < std::max(first, 4 * reviewed_at_)) return false;
  reviewed_at_ = work_;
  return true;
}

std::shared_ptr<const SharedLayouts::Layout> SharedLayouts::layout(Measure measure) const {
  const std::scoped_lock lock(mutex_);
  return layouts_.at(static_cast<size_t>(measure));
}

void SharedLayouts::SetLayout(Measure measure, std::shared_ptr<const Layout> layout) {
  const std::scoped_lock lock(mutex_);
  layouts_.at(static_cast<size_t>(measure)) = std::move(layout);
}

}  // namespace zermelo
