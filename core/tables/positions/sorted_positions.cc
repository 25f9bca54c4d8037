#include "core/tables/positions/sorted_positions.h"

#include <algorithm>
#include <mutex>
#include <utility>

#include "core/base/parallel.h"
#include "core/runs/sorter.h"

namespace zermelo {

RecordFormat PositionRecord::FormatFor(const KeyLayout& layout) {
  return {kKey, layout.key_words(), [](uint64_t* kept, const uint64_t* other) {
            kept[kDepth] = std::min(kept[kDepth], other[kDepth]);
          }};
}

SortedPositions::Cursor::Cursor(const SortedPositions& positions, KeyRange range)
    : shared_(*positions.shared_),
      merger_(positions.runs_, positions.format_, *shared_.store, std::move(range)) {}

bool SortedPositions::Cursor::Read(size_t count, PositionBatch& batch) {
  const KeyLayout layout = shared_.layout;
  const Words big_scores = shared_.big_scores;
  batch.Clear();
  while (batch.size() < count && batch.word_count() < 64 * count) {
    if (records_.empty()) records_ = merger_.Next();
    if (records_.empty()) break;
    batch.Add(layout.Read(&records_[PositionRecord::kKey]),
              UnZigZag(records_[PositionRecord::kCode]),
              static_cast<uint32_t>(records_[PositionRecord::kDepth]), big_scores);
    records_ = records_.subspan(PositionRecord::kKey + layout.key_words());
  }
  return batch.size() > 0;
}

SortedPositions::SortedPositions(std::shared_ptr<const Shared> shared, std::vector<SortedRun> runs)
    : shared_(std::move(shared)),
      format_(PositionRecord::FormatFor(shared_->layout)),
      runs_(std::move(runs)) {
  ReduceRuns(runs_, format_, *shared_->store, shared_->store->threads());
}

void SortedPositions::Scan(const ScanOptions& options, Visit visit) {
  Budget& budget = shared_->store->budget();
  const int threads = std::min(options.threads, shared_->store->threads());
  const std::vector<KeyRange> ranges = SplitKeys(runs_, format_, threads);
  const auto total = static_cast<double>(size_at_most());
  std::atomic<uint64_t> done = 0;
  ParallelFor(threads, ranges.size(), [&](int worker, size_t i) {
    PositionBatch batch(budget);
    for (Cursor cursor(*this, ranges[i]); cursor.Read(1024, batch);) {
      visit(worker, batch);
      budget.progress().SetFraction(static_cast<double>(done += batch.size()) / total);
    }
  });
}

uint64_t SortedPositions::size_at_most() const {
  uint64_t size = 0;
  for (const SortedRun& run : runs_) size += run.size();
  return size;
}

std::map<uint32_t, SortedPositions> SortPositions(PositionSet& set, const ScanOptions& options,
                                                  Grouper group, Budget& budget) {
  const KeyLayout layout = set.layout();
  const auto shared = std::make_shared<SortedPositions::Shared>(SortedPositions::Shared{
      std::make_shared<BlockStore>(budget), layout, set.end_depth(), Array<uint64_t>(budget)});
  RecordSorter::Buckets buckets;
  {
    RecordSorter sorter(PositionRecord::FormatFor(layout), *shared->store);
    std::mutex mutex;
    ScanOptions scan = options;
    scan.threads = std::min(options.threads, shared->store->threads());
    set.Scan(scan, [&](int worker, const PositionBatch& batch) {
      std::vector<std::optional<uint32_t>> groups(batch.size());
      group(worker, batch, groups);
      for (size_t i = 0; i < batch.size(); ++i) {
        if (!groups[i]) continue;
        int64_t code = batch.code(i);
        if (code >= kFirstBigScore) {
          const std::scoped_lock lock(mutex);
          code = CodeOfScore(ScoreOfCode(code, batch.big_scores()), shared->big_scores);
        }
        uint64_t* record = sorter.Add(worker, *groups[i]);
        record[PositionRecord::kCode] = ZigZag(code);
        record[PositionRecord::kDepth] = batch.depth(i);
        layout.Write(batch.position(i), record + PositionRecord::kKey);
      }
    });
    buckets = sorter.TakeRuns();
  }
  std::map<uint32_t, SortedPositions> sorted;
  for (auto& [number, runs] : buckets) {
    sorted.try_emplace(static_cast<uint32_t>(number), shared, std::move(runs));
  }
  return sorted;
}

}  // namespace zermelo
