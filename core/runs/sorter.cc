#include "core/runs/sorter.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "core/base/parallel.h"
#include "core/runs/merge.h"

namespace zermelo {

void RecordBuckets::Open(int64_t bucket) {
  constexpr size_t kWordsOfBucket = 32;
  const auto [entry, is_new] = buckets_.try_emplace(bucket, budget_);
  if (is_new) {
    std::swap(entry->second, spare_);
    words_ += kWordsOfBucket;
  }
  recent_bucket_ = bucket;
  recent_ = &entry->second;
}

void RecordBuckets::Clear() {
  if (buckets_.size() == 1) spare_ = std::move(buckets_.begin()->second);
  spare_.Truncate(0);
  buckets_.clear();
  recent_ = nullptr;
  words_ = 0;
}

// More than 64 MB for a thread would sort no faster.
RecordSorter::RecordSorter(RecordFormat format, BlockStore& store)
    : format_(std::move(format)),
      store_(store),
      most_words_(std::min<size_t>(store.memory() / 8 / store.threads(), 64 << 20) / 8) {
  Budget& budget = store.budget();
  workers_.reserve(store.threads());
  while (std::ssize(workers_) < store.threads()) {
    workers_.push_back({RecordBuckets(format_.width(), budget), Array<uint64_t>(budget),
                        RunWriter(store, format_.width())});
  }
}

RecordSorter::Buckets RecordSorter::TakeRuns() {
  constexpr size_t kWorthAThread = 4096;
  const auto busy = std::ranges::count_if(
      workers_, [](const Worker& worker) { return worker.buckets.words() >= kWorthAThread; });
  ParallelFor(static_cast<int>(busy), workers_.size(),
              [&](int /*worker*/, size_t i) { Flush(workers_[i]); });
  return std::exchange(runs_, {});
}

void RecordSorter::Flush(Worker& worker) {
  worker.buckets.Drain([&](int64_t bucket, Array<uint64_t>& records) {
    SortAndCombine(format_, records, worker.scratch);
    worker.writer.Add(records);
    Keep(bucket, worker.writer.Finish());
  });
}

// Runs have many keys in common, so merging them early saves room.
void RecordSorter::Keep(int64_t bucket, SortedRun run) {
  std::unique_lock lock(mutex_);
  std::vector<SortedRun>& kept = runs_[bucket];
  kept.push_back(std::move(run));
  if (kept.size() <= MostRunsToMerge(store_, format_.width())) return;
  std::vector<SortedRun> runs = std::exchange(kept, {});
  lock.unlock();
  ReduceRuns(runs, format_, store_, 1);
  lock.lock();
  std::ranges::move(runs, std::back_inserter(kept));
}

}  // namespace zermelo
