#pragma once

#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <optional>
#include <vector>

#include "server/scheduling/task_spec.h"
#include "zermelo/v1/job.pb.h"

namespace zermelo::server {

// What a job's work has found and its store does not have yet, so that the search waits for the
// disk only when it is far ahead. Thread-safe.
class OutputBuffer {
 public:
  // What can be stored as one step: a sweep's rows are exactly those that its checkpoint adds.
  struct Batch {
    std::vector<v1::Row> rows;
    std::optional<v1::SweepCheckpoint> checkpoint;
    std::optional<TaskResult> result;  // Of the last batch.
  };

  // The first `stored_rows` that come are dropped.
  explicit OutputBuffer(uint64_t stored_rows) : skip_(stored_rows) {}

  // These wait while much is held, without their slot if that is long. After the end they do
  // nothing.
  void AddRow(RunSlot& slot, v1::Row row);
  void AddCheckpoint(RunSlot& slot, v1::SweepCheckpoint checkpoint);

  // Only the latest is kept.
  void SetProgress(v1::Progress progress);
  std::optional<v1::Progress> progress();

  // Only the first result counts.
  void End(TaskResult result);

  // Waits for the end, or until much is held, but no longer than `patience`.
  Batch Take(std::chrono::milliseconds patience);

 private:
  bool IsFull() const;
  void Settle(RunSlot& slot, std::unique_lock<std::mutex>& lock);

  std::mutex mutex_;
  std::condition_variable_any changed_;
  uint64_t skip_;
  std::vector<v1::Row> unsettled_;  // They wait for their checkpoint.
  Batch batch_;
  size_t batch_bytes_ = 0;
  std::optional<v1::Progress> progress_;
  bool ended_ = false;
};

}  // namespace zermelo::server
