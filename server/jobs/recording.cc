#include "server/jobs/recording.h"

#include <utility>

namespace zermelo::server {
namespace {

constexpr size_t kMostBytes = size_t{4} << 20;
constexpr size_t kMostProgressBytes = 8000;  // Dozens may share a page of jobs.
constexpr size_t kRowOverhead = 400;         // A row is far larger in memory than on the wire.

}  // namespace

void Recording::AddRow(Place& place, v1::Row row) {
  std::unique_lock lock(mutex_);
  if (ended_) return;
  if (skip_ > 0) {
    --skip_;
    return;
  }
  const bool awaits_checkpoint = row.has_cell();
  unsettled_.push_back(std::move(row));
  if (!awaits_checkpoint) Settle(place, lock);
}

void Recording::AddCheckpoint(Place& place, v1::SweepCheckpoint checkpoint) {
  std::unique_lock lock(mutex_);
  if (ended_) return;
  batch_.checkpoint = std::move(checkpoint);
  Settle(place, lock);
}

void Recording::SetProgress(v1::Progress progress) {
  if (progress.ByteSizeLong() > kMostProgressBytes) {
    progress.clear_decided();
    progress.clear_score_at_least();
    progress.clear_score_at_most();
  }
  const std::scoped_lock lock(mutex_);
  progress_ = std::move(progress);
}

std::optional<v1::Progress> Recording::progress() {
  const std::scoped_lock lock(mutex_);
  return progress_;
}

void Recording::End(Ending ending) {
  const std::scoped_lock lock(mutex_);
  if (std::exchange(ended_, true)) return;
  batch_.ending = std::move(ending);
  changed_.notify_all();
}

Recording::Batch Recording::Take(std::chrono::milliseconds patience) {
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, patience, [this] { return ended_ || IsFull(); });
  batch_bytes_ = 0;
  changed_.notify_all();
  return std::exchange(batch_, {});
}

bool Recording::IsFull() const { return batch_bytes_ >= kMostBytes; }

void Recording::Settle(Place& place, std::unique_lock<std::mutex>& lock) {
  for (v1::Row& row : unsettled_) {
    batch_bytes_ += row.ByteSizeLong() + kRowOverhead;
    batch_.rows.push_back(std::move(row));
  }
  unsettled_.clear();
  if (!IsFull()) return;
  changed_.notify_all();
  place.Await(v1::WAIT_DISK, changed_, lock, {}, [this] { return ended_ || !IsFull(); });
}

}  // namespace zermelo::server
