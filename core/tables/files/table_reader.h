#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/base/file.h"
#include "core/tables/files/block_coding.h"
#include "core/tables/files/format.h"

namespace zermelo {

// A table file, which is read a block at a time. Every block is checked as it is read. Any call may
// throw Damage, also for a file that cannot be read. Not thread-safe.
class TableReader final : public PositionSet {
 public:
  // It reads only the header and the description.
  TableReader(const std::filesystem::path& path, Budget& budget);

  // Nothing if the position is not in it. The value has its distance.
  std::optional<Value> Find(PositionView position);

  // Checks every byte.
  void Verify();

  void Scan(const ScanOptions& options, Visit visit) override;
  KeyLayout layout() const override { return description_.layout; }
  uint32_t end_depth() const override { return description_.end_depth; }

  const TableHeader& header() const { return header_; }
  const TableDescription& description() const { return description_; }

 private:
  struct CachedBlock {
    uint64_t offset;  // 0 if it holds none.
    PositionBatch positions;
  };

  uint64_t ReadBlock(uint64_t offset, std::string& bytes) const;
  // It lasts until the next call.
  const PositionBatch& BlockAt(uint64_t offset);

  Budget& budget_;
  File file_;
  TableHeader header_;
  TableDescription description_;
  BlockDecoder decoder_;
  std::string bytes_;
  std::vector<CachedBlock> cache_;  // Each block has one place in it.
};

}  // namespace zermelo
