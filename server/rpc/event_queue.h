#pragma once

#include <condition_variable>
#include <cstddef>
#include <deque>
#include <mutex>
#include <optional>
#include <stop_token>
#include <vector>

#include "server/scheduling/run_slot.h"
#include "zermelo/v1/event.pb.h"

namespace zermelo::server {

// The events that one stream's reader has not taken yet. However slow the reader, it holds one
// progress report and a bounded amount of rows. Thread-safe.
class EventQueue {
 public:
  // Replaces the report that is waiting, if there is one.
  void SetProgress(v1::Progress progress);

  // Waits while the queue is full, without its slot if that is long. Throws Error if `stop` is
  // requested first. Rows that pile up share an event.
  void AddRow(v1::Row row, RunSlot& slot, const std::stop_token& stop);

  // Adds a stream's last events, whatever their size. Progress and rows are ignored from now on.
  void Close(std::vector<v1::Event> last);

  // The next event, if there is one.
  std::optional<v1::Event> Take();

 private:
  void FlushRows();
  void Append(std::vector<v1::Event> events);

  std::mutex mutex_;
  std::condition_variable_any room_;
  std::optional<v1::Event> progress_;
  std::deque<v1::Event> ready_;
  v1::Rows rows_;  // They follow `ready_`.
  size_t rows_bytes_ = 0;
  // Progress and rows take turns, so that neither starves, but nothing comes between fragments.
  bool progress_may_cut_in_ = true;
  bool closed_ = false;
};

}  // namespace zermelo::server
