#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "core/base/bytes.h"
#include "core/runs/merge.h"
#include "core/tables/positions/position_set.h"

namespace zermelo {

// A position as a record. Of two for the same position, the least depth is kept.
struct PositionRecord {
  static constexpr size_t kCode = 0;  // As ZigZag gives it.
  static constexpr size_t kDepth = 1;
  static constexpr size_t kKey = 2;

  static RecordFormat FormatFor(const KeyLayout& layout);
};

// Positions in runs of such records, which may overlap.
class SortedPositions final : public PositionSet {
 public:
  // What the runs of one sort share.
  struct Shared {
    std::shared_ptr<BlockStore> store;
    KeyLayout layout;
    uint32_t end_depth;
    Array<uint64_t> big_scores;
  };

  // Goes through them in the order of ComparePositions.
  class Cursor {
   public:
    explicit Cursor(const SortedPositions& positions, KeyRange range = {});

    // Sets `batch` to the next `count`, or to as many as have 64 words for each of those. Gives
    // false if there are none.
    bool Read(size_t count, PositionBatch& batch);

   private:
    const Shared& shared_;
    RunMerger merger_;
    std::span<const uint64_t> records_;
  };

  SortedPositions(std::shared_ptr<const Shared> shared, std::vector<SortedRun> runs);

  void Scan(const ScanOptions& options, Visit visit) override;
  KeyLayout layout() const override { return shared_->layout; }
  uint32_t end_depth() const override { return shared_->end_depth; }
  const SortedPositions* sorted() const override { return this; }

  // A position counts once for each run that has it.
  uint64_t size_at_most() const;

 private:
  std::shared_ptr<const Shared> shared_;
  RecordFormat format_;
  std::vector<SortedRun> runs_;
};

// Sets, for each position of a batch, the group that it goes in, or nothing to leave it out.
using Grouper =
    absl::FunctionRef<void(int worker, const PositionBatch&, std::span<std::optional<uint32_t>>)>;

// Sorts each group of a set's positions, on disk if they do not fit in memory.
std::map<uint32_t, SortedPositions> SortPositions(PositionSet& set, const ScanOptions& options,
                                                  Grouper group, Budget& budget);

}  // namespace zermelo
