// A merger holds a block of each run. Every record up to the least of those blocks' last keys is
// then at hand, so it gathers them and sorts them. That stays in the cache, and is quicker than a
// heap, whose branches cannot be predicted.

#include "core/runs/merge.h"

#include <algorithm>
#include <utility>

#include "core/base/parallel.h"

namespace zermelo {
namespace {

SortedRun MergeAtOnce(std::span<const SortedRun> runs, const RecordFormat& format,
                      BlockStore& store, int threads) {
  const std::vector<KeyRange> ranges = SplitKeys(runs, format, threads);
  std::vector<SortedRun> parts(ranges.size());
  ParallelFor(threads, ranges.size(), [&](int /*worker*/, size_t i) {
    RunMerger merger(runs, format, store, ranges[i]);
    RunWriter writer(store, format.width());
    for (auto records = merger.Next(); !records.empty(); records = merger.Next()) {
      writer.Add(records);
    }
    parts[i] = writer.Finish();
  });
  SortedRun merged;
  for (SortedRun& part : parts) merged.Append(std::move(part));
  return merged;
}

}  // namespace

RunMerger::RunMerger(std::span<const SortedRun> runs, const RecordFormat& format,
                     const BlockStore& store, KeyRange range)
    : format_(format), range_(std::move(range)), merged_(store.budget()), scratch_(store.budget()) {
  cursors_.reserve(runs.size());
  for (const SortedRun& run : runs) {
    cursors_.push_back({&run, range_.low.empty() ? 0 : run.BlockOf(format, range_.low.data()),
                        BlockReader(store)});
  }
}

// Gives whether it has any records left.
bool RunMerger::Refill(Cursor& cursor) const {
  const size_t width = format_.width();
  while (cursor.records.empty() && cursor.next_block < cursor.run->blocks.size()) {
    const Block& block = *cursor.run->blocks[cursor.next_block];
    const bool has_high = !range_.high.empty();
    if (has_high && std::is_gteq(format_.Compare(block.first().data(), range_.high.data()))) break;
    ++cursor.next_block;
    const std::span<const uint64_t> all = cursor.reader.Read(block);
    const auto below = [&](const RecordWords& bound) {
      return width * format_.CountBelow(all.data(), block.count(), bound.data());
    };
    cursor.records = all.first(has_high ? below(range_.high) : all.size())
                         .subspan(range_.low.empty() ? 0 : below(range_.low));
  }
  return !cursor.records.empty();
}

std::span<const uint64_t> RunMerger::Next() {
  const size_t width = format_.width();
  const uint64_t* limit = nullptr;
  for (Cursor& cursor : cursors_) {
    if (!Refill(cursor)) continue;
    const uint64_t* last = cursor.records.last(width).data();
    if (limit == nullptr || std::is_lt(format_.Compare(last, limit))) limit = last;
  }
  merged_.Truncate(0);
  size_t sources = 0;
  for (Cursor& cursor : cursors_) {
    const size_t count =
        format_.CountBelow(cursor.records.data(), cursor.records.size() / width, limit, true);
    merged_.Append(cursor.records.first(count * width));
    cursor.records = cursor.records.subspan(count * width);
    sources += count > 0 ? 1 : 0;
  }
  if (sources > 1) SortAndCombine(format_, merged_, scratch_);
  return merged_;
}

// A run takes up to four times its block: compressed, expanded, gathered and being sorted.
size_t MostRunsToMerge(const BlockStore& store, size_t width) {
  const size_t bytes_each = 4 * sizeof(uint64_t) * std::max(store.block_words(), 2 * width);
  return std::clamp<size_t>(store.memory() / 4 / store.threads() / bytes_each, 4, 128);
}

void ReduceRuns(std::vector<SortedRun>& runs, const RecordFormat& format, BlockStore& store,
                int threads) {
  const size_t most = MostRunsToMerge(store, format.width());
  while (runs.size() > most) {
    std::ranges::sort(runs, std::greater(), [](const SortedRun& run) { return run.blocks.size(); });
    const size_t count = std::clamp(runs.size() - most + 1, most / 2, most);
    SortedRun merged = MergeAtOnce(std::span(runs).last(count), format, store, threads);
    runs.resize(runs.size() - count);
    runs.push_back(std::move(merged));
  }
}

SortedRun MergeRuns(std::vector<SortedRun> runs, const RecordFormat& format, BlockStore& store,
                    int threads) {
  ReduceRuns(runs, format, store, threads);
  return runs.size() == 1 ? std::move(runs[0]) : MergeAtOnce(runs, format, store, threads);
}

// Two ranges read each block that lies across their border, so a range has several of each run.
std::vector<KeyRange> SplitKeys(std::span<const SortedRun> runs, const RecordFormat& format,
                                int threads) {
  std::vector<KeyRange> ranges(1);
  if (threads == 1) return ranges;
  std::vector<const RecordWords*> firsts;
  for (const SortedRun& run : runs) {
    for (const std::shared_ptr<Block>& block : run.blocks) firsts.push_back(&block->first());
  }
  std::ranges::sort(firsts, [&](const RecordWords* a, const RecordWords* b) {
    return std::is_lt(format.Compare(a->data(), b->data()));
  });
  const size_t step = std::max(4 * runs.size(), firsts.size() / 16 / threads) + 1;
  for (size_t i = step; i < firsts.size(); i += step) {
    ranges.back().high = *firsts[i];
    ranges.emplace_back().low = *firsts[i];
  }
  return ranges;
}

}  // namespace zermelo
