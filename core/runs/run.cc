#include "core/runs/run.h"

#include <algorithm>
#include <iterator>
#include <utility>

namespace zermelo {

uint64_t SortedRun::size() const {
  uint64_t count = 0;
  for (const std::shared_ptr<Block>& block : blocks) count += block->count();
  return count;
}

size_t SortedRun::BlockOf(const RecordFormat& format, const uint64_t* record) const {
  const auto after = std::ranges::partition_point(blocks, [&](const auto& block) {
    return std::is_lteq(format.Compare(block->first().data(), record));
  });
  return std::max<size_t>(after - blocks.begin(), 1) - 1;
}

void SortedRun::Append(SortedRun more) {
  std::ranges::move(more.blocks, std::back_inserter(blocks));
}

RunWriter::RunWriter(BlockStore& store, size_t width)
    : store_(store),
      width_(width),
      block_words_(std::max<size_t>(store.block_words() / width, 2) * width),
      waiting_(store.budget()),
      scratch_(store.budget()) {}

// A run's last block may be a quarter larger, so that it is seldom a tiny one.
void RunWriter::Add(std::span<const uint64_t> records) {
  while (waiting_.size() + records.size() > block_words_ + block_words_ / 4) {
    const size_t lacking = block_words_ - std::min(block_words_, waiting_.size());
    std::span<const uint64_t> block = records.first(lacking);
    records = records.subspan(lacking);
    if (!waiting_.empty()) {
      waiting_.Append(block);
      block = waiting_;
    }
    run_.blocks.push_back(store_.Put(block, width_, scratch_));
    waiting_.Truncate(0);
  }
  waiting_.Append(records);
}

SortedRun RunWriter::Finish() {
  if (!waiting_.empty()) run_.blocks.push_back(store_.Put(waiting_, width_, scratch_));
  waiting_.Truncate(0);
  return std::exchange(run_, {});
}

bool AllRecordsMatch(const SortedRun& a, const SortedRun& b, const BlockStore& store,
                     absl::FunctionRef<bool(const uint64_t*, const uint64_t*)> matches) {
  if (a.size() != b.size()) return false;
  BlockReader reader(store);
  BlockReader other_reader(store);
  std::span<const uint64_t> others;
  auto other_block = b.blocks.begin();
  for (const std::shared_ptr<Block>& block : a.blocks) {
    const size_t width = block->first().size();
    const std::span<const uint64_t> records = reader.Read(*block);
    for (size_t at = 0; at < records.size(); at += width) {
      if (others.empty()) others = other_reader.Read(**other_block++);
      if (!matches(&records[at], others.data())) return false;
      others = others.subspan(width);
    }
  }
  return true;
}

}  // namespace zermelo
