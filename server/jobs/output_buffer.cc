#include "server/jobs/output_buffer.h"

#include <utility>

namespace zermelo::server {
namespace {

constexpr size_t kMostBytes = size_t{4} << 20;
constexpr size_t kMostProgressBytes = 8000;  // Dozens may share a page of jobs.
constexpr size_t kRowOverhead = 400;         // A row is far larger in memory than on the wire.

}  // namespace

void OutputBuffer::AddRow(RunSlot& slot, v1::Row row) {
  std::unique_lock lock(mutex_);
  if (ended_) return;
  if (skip_ > 0) {
    --skip_;
    return;
  }
  const bool awaits_checkpoint = row.has_cell();
  unsettled_.push_back(std::move(row));
  if (!awaits_checkpoint) Settle(slot, lock);
}

void OutputBuffer::AddCheckpoint(RunSlot& slot, v1::SweepCheckpoint checkpoint) {
  std::unique_lock lock(mutex_);
  if (ended_) return;
  batch_.checkpoint = std::move(checkpoint);
  Settle(slot, lock);
}

void OutputBuffer::SetProgress(v1::Progress progress) {
  if (progress.ByteSizeLong() > kMostProgressBytes) {
    progress.clear_decided();
    progress.clear_score_at_least();
    progress.clear_score_at_most();
  }
  const std::scoped_lock lock(mutex_);
  progress_ = std::move(progress);
}

std::optional<v1::Progress> OutputBuffer::progress() {
  const std::scoped_lock lock(mutex_);
  return progress_;
}

void OutputBuffer::End(TaskResult result) {
  const std::scoped_lock lock(mutex_);
  if (std::exchange(ended_, true)) return;
  batch_.result = std::move(result);
  changed_.notify_all();
}

OutputBuffer::Batch OutputBuffer::Take(std::chrono::milliseconds patience) {
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, patience, [this] { return ended_ || IsFull(); });
  batch_bytes_ = 0;
  changed_.notify_all();
  return std::exchange(batch_, {});
}

bool OutputBuffer::IsFull() const { return batch_bytes_ >= kMostBytes; }

void OutputBuffer::Settle(RunSlot& slot, std::unique_lock<std::mutex>& lock) {
  for (v1::Row& row : unsettled_) {
    batch_bytes_ += row.ByteSizeLong() + kRowOverhead;
    batch_.rows.push_back(std::move(row));
  }
  unsettled_.clear();
  if (!IsFull()) return;
  changed_.notify_all();
  slot.Await(v1::WAIT_DISK, changed_, lock, {}, [this] { return ended_ || !IsFull(); });
}

}  // namespace zermelo::server
