// Merges runs, and combines the records that have the same key.

#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "absl/functional/function_ref.h"
#include "core/runs/run.h"

namespace zermelo {

// The keys from that of `low` on, and below that of `high`. An empty record is no bound.
struct KeyRange {
  RecordWords low;
  RecordWords high;
};

// Goes through the merged records in order. Not thread-safe.
class RunMerger {
 public:
  // All but the range must outlive it. REQUIRES: no more runs than ReduceRuns leaves.
  RunMerger(std::span<const SortedRun> runs, const RecordFormat& format, const BlockStore& store,
            KeyRange range = {});

  // Some more, which last until the next call. There are none at the end.
  std::span<const uint64_t> Next();

 private:
  struct Cursor {
    const SortedRun* run;
    size_t next_block;
    BlockReader reader;
    std::span<const uint64_t> records;  // Those of its block that are left.
  };

  bool Refill(Cursor& cursor) const;

  const RecordFormat& format_;
  KeyRange range_;
  std::vector<Cursor> cursors_;
  Array<uint64_t> merged_;
  Array<uint64_t> scratch_;
};

// How many runs each thread has the memory to merge at once.
size_t MostRunsToMerge(const BlockStore& store, size_t width);

// Merges the smallest runs until there are no more than that.
void ReduceRuns(std::vector<SortedRun>& runs, const RecordFormat& format, BlockStore& store,
                int threads);

SortedRun MergeRuns(std::vector<SortedRun> runs, const RecordFormat& format, BlockStore& store,
                    int threads);

// Ranges that cover all keys, in order, each worth a thread's while.
std::vector<KeyRange> SplitKeys(std::span<const SortedRun> runs, const RecordFormat& format,
                                int threads);

}  // namespace zermelo
