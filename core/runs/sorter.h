#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <mutex>
#include <vector>

#include <utility>
#include "absl/container/node_hash_map.h"
#include "core/base/array.h"
#include "core/runs/run.h"

namespace zermelo {

// Unsorted records, in numbered buckets. Its memory is one thread's at a time.
class alignas(64) RecordBuckets {
 public:
  RecordBuckets(size_t width, Budget& budget) : width_(width), budget_(budget) {}

  // Room for one more, which lasts until the next call.
  uint64_t* Add(int64_t bucket) {
    if (recent_ == nullptr || bucket != recent_bucket_) Open(bucket);
    recent_->MakeRoom(width_);
    recent_->SetSize(recent_->size() + width_);
    words_ += width_;
    return recent_->end() - width_;
  }

  // Calls `take(bucket, records)` for each that has any, in no set order, and empties them.
  template <typename Take>
  void Drain(Take take) {
    for (auto& [bucket, records] : buckets_) {
      if (!records.empty()) take(bucket, records);
    }
    Clear();
  }

  // With what is spent on keeping them apart.
  size_t words() const { return words_; }

 private:
  void Open(int64_t bucket);
  void Clear();

  size_t width_;
  Budget& budget_;
  absl::node_hash_map<int64_t, Array<uint64_t>> buckets_;
  Array<uint64_t> spare_{budget_};  // A lone bucket's memory, which is dear to get anew.
  size_t words_ = 0;
  int64_t recent_bucket_ = 0;
  Array<uint64_t>* recent_ = nullptr;
};

// Sorts any number of records into runs, apart for each bucket, in under half of the store's
// memory.
class RecordSorter {
 public:
  using Buckets = std::map<int64_t, std::vector<SortedRun>>;

  // The store must outlive it.
  RecordSorter(RecordFormat format, BlockStore& store);

  // As RecordBuckets::Add. Each of the store's threads may be a worker.
  uint64_t* Add(int worker, int64_t bucket) {
    Worker& own = workers_[worker];
    if (own.buckets.words() >= most_words_) Flush(own);
    return own.buckets.Add(bucket);
  }

  // Nothing may be added during these. The first takes on runs that are sorted already, when it has
  // none. The second gives those back, with the runs of all that has been added.
  void GiveRuns(Buckets runs) { runs_ = std::move(runs); }
  Buckets TakeRuns();

  const RecordFormat& format() const { return format_; }

 private:
  struct Worker {
    RecordBuckets buckets;
    Array<uint64_t> scratch;
    RunWriter writer;
  };

  void Flush(Worker& worker);
  void Keep(int64_t bucket, SortedRun run);

  RecordFormat format_;
  BlockStore& store_;
  size_t most_words_;
  std::vector<Worker> workers_;
  std::mutex mutex_;
  Buckets runs_;
};

}  // namespace zermelo
