#include "server/rpc/event_queue.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "core/base/error.h"
#include "proto/wire/chunks.h"

namespace zermelo::server {

void EventQueue::SetProgress(v1::Progress progress) {
  v1::Event event;
  *event.mutable_progress() = std::move(progress);
  if (event.ByteSizeLong() > wire::kMostEventBytes) {
    event.mutable_progress()->clear_decided();
    event.mutable_progress()->clear_score_at_least();
    event.mutable_progress()->clear_score_at_most();
  }
  const std::scoped_lock lock(mutex_);
  if (!closed_) progress_ = std::move(event);
}

void EventQueue::AddRow(v1::Row row, RunSlot& slot, const std::stop_token& stop) {
  const size_t bytes = row.ByteSizeLong() + 4;  // With its tag and length.
  std::unique_lock lock(mutex_);
  if (!slot.Await(v1::WAIT_READER, room_, lock, stop,
                  [this] { return closed_ || ready_.empty(); })) {
    throw Error(Reason::kCancelled, "cancelled");
  }
  if (closed_) return;
  if (rows_bytes_ + bytes > wire::kChunkBytes) FlushRows();
  *rows_.add_rows() = std::move(row);
  rows_bytes_ += bytes;
}

void EventQueue::Close(std::vector<v1::Event> last) {
  const std::scoped_lock lock(mutex_);
  closed_ = true;
  progress_.reset();
  FlushRows();
  Append(std::move(last));
  room_.notify_all();
}

std::optional<v1::Event> EventQueue::Take() {
  const std::scoped_lock lock(mutex_);
  if (ready_.empty()) FlushRows();
  if (progress_ && (progress_may_cut_in_ || ready_.empty())) {
    progress_may_cut_in_ = false;
    return std::exchange(progress_, std::nullopt);
  }
  if (ready_.empty()) return std::nullopt;
  v1::Event event = std::move(ready_.front());
  ready_.pop_front();
  progress_may_cut_in_ = !event.has_fragment() || event.fragment().last();
  if (ready_.empty()) room_.notify_all();
  return event;
}

void EventQueue::FlushRows() {
  if (rows_.rows().empty()) return;
  v1::Event event;
  event.mutable_rows()->Swap(&rows_);
  rows_bytes_ = 0;
  Append(wire::SplitEvent(std::move(event)));
}

void EventQueue::Append(std::vector<v1::Event> events) {
  std::ranges::move(events, std::back_inserter(ready_));
}

}  // namespace zermelo::server
