#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "absl/functional/function_ref.h"
#include "core/base/array.h"
#include "core/runs/block_store.h"
#include "core/runs/records.h"

namespace zermelo {

// Records with distinct keys, in order. Copies share the blocks.
struct SortedRun {
  uint64_t size() const;
  // The last block that starts at or before the key of `record`, or else the first.
  size_t BlockOf(const RecordFormat& format, const uint64_t* record) const;
  // All its keys must be above these.
  void Append(SortedRun more);

  std::vector<std::shared_ptr<Block>> blocks;
};

// Makes one run after another. Not thread-safe.
class RunWriter {
 public:
  RunWriter(BlockStore& store, size_t width);

  void Add(std::span<const uint64_t> records);
  SortedRun Finish();

 private:
  BlockStore& store_;
  size_t width_;
  size_t block_words_;
  SortedRun run_;
  Array<uint64_t> waiting_;
  Array<char> scratch_;
};

// Holds the records of one block at a time. Not thread-safe.
class BlockReader {
 public:
  explicit BlockReader(const BlockStore& store)
      : store_(store), records_(store.budget()), scratch_(store.budget()) {}

  // They last until the next call.
  std::span<const uint64_t> Read(const Block& block) {
    store_.Get(block, records_, scratch_);
    return records_;
  }

 private:
  const BlockStore& store_;
  Array<uint64_t> records_;
  Array<char> scratch_;
};

// Whether the runs are as long, and each record of one `matches` that at its place in the other.
bool AllRecordsMatch(const SortedRun& a, const SortedRun& b, const BlockStore& store,
                     absl::FunctionRef<bool(const uint64_t* of_a, const uint64_t* of_b)> matches);

}  // namespace zermelo
