#pragma once

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <exception>
#include <mutex>
#include <optional>
#include <stop_token>
#include <vector>

#include "core/query/sweep.h"

namespace zermelo {

// Hands runs of cells out to workers, and what they find to one reader, in order. A worker that
// gets too far ahead of the reader waits, so it holds only a few megabytes. Thread-safe.
class ReorderBuffer {
 public:
  // The outcome of some neighbouring cells.
  struct Batch {
    std::vector<SweepCell> rows;
    SweepTally tally;
    double fraction = 0;  // Of the sweep, once these are done.
    // Whether it is the last of the sweep, and the failure that ends it, if one does.
    bool is_last = false;
    std::exception_ptr failure;
  };

  // Nobody waits once `stop` is stopped.
  ReorderBuffer(uint64_t first_run, std::stop_token stop)
      : head_(first_run), stop_(std::move(stop)) {}

  // The next run that nobody has. Its worker must call Finish or EndSweep.
  uint64_t Claim();
  // Returns whether there is room for more. If not, call AwaitRoom.
  [[nodiscard]] bool Add(uint64_t run, const SweepTally& cells, std::optional<SweepCell> row,
                         double fraction);
  void AwaitRoom(uint64_t run);
  void Finish(uint64_t run);
  // Nothing follows what this run has added.
  void EndSweep(uint64_t run, std::exception_ptr failure);

  // How often the reader has come. A worker may save up cells with no rows while this stays the
  // same.
  uint64_t takes() const { return takes_.load(std::memory_order_relaxed); }

  // Waits a moment, and gives whatever is next in order, which may be nothing.
  Batch Take();

 private:
  struct Slot {
    Batch batch;
    size_t bytes = 0;
    bool finished = false;
  };

  Slot& SlotOf(uint64_t run) { return slots_[run - head_]; }
  bool HasRoom(uint64_t run);
  bool IsWorthTaking() const;

  std::mutex mutex_;
  std::condition_variable_any room_;
  std::condition_variable_any ready_;
  uint64_t head_;  // The run of the first slot.
  std::stop_token stop_;
  std::deque<Slot> slots_;
  size_t bytes_ = 0;
  bool ended_ = false;
  std::atomic<uint64_t> takes_ = 0;
};

// Roughly the memory that it holds.
size_t BytesOf(const SweepCell& row);
// `more` is of later cells.
void AddTo(SweepTally& total, const SweepTally& more);

}  // namespace zermelo
