#include "core/query/sweep/split_policy.h"

#include <utility>

namespace zermelo {
namespace {

constexpr std::chrono::milliseconds kLeastTimed{100};
constexpr std::chrono::milliseconds kDearCell{10};

}  // namespace

bool SplitPolicy::ShouldKeepCells(const Cursor& cursor) {
  const bool starts_run = std::exchange(run_, cursor.run()) != cursor.run();
  const bool is_new_family = std::exchange(family_, cursor.family()) != cursor.family();
  const bool others_idle = others_idle_->load(std::memory_order_relaxed);
  if (is_new_family || !others_idle) {
    timed_from_.reset();
    return !others_idle || family_ <= threads_;
  }
  const bool may_stop = starts_run || threads_ == 1;
  return !GainsLittleFromTheTable() || !may_stop;
}

bool SplitPolicy::GainsLittleFromTheTable() {
  const Clock::time_point now = Clock::now();
  if (timed_from_) {
    ++timed_cells_;
    const Clock::duration spent = now - *timed_from_;
    if (spent < kLeastTimed) return false;
    if (progress_->positions() == 0) return true;
    if (!limits_cells_ && spent >= timed_cells_ * kDearCell) return true;
  }
  timed_from_ = now;
  timed_cells_ = 0;
  return false;
}

}  // namespace zermelo
