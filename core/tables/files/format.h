// The frame of a table file: its header and its blocks. docs/table-format.md defines the format.

#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "core/base/file.h"
#include "core/tables/files/description.h"

namespace zermelo {

// Any change to the format, or to how positions are packed, needs another version, and a reader for
// each of those before it.
inline constexpr uint64_t kTableVersion = 1;

// The most positions in a block.
inline constexpr size_t kBlockPositions = 2048;

struct TableHeader {
  static constexpr size_t kBytes = 128;

  // Throws Damage, which tells a newer version and a short file apart from other harm.
  static TableHeader Read(const File& file);
  std::string Encode() const;

  // What must come before the block at `offset`. Its checksum holds only there, and only in a table
  // of the same positions.
  std::string PrefixOf(std::string_view block, uint64_t offset) const;
  // Sets `block`, and gives the offset of the next. Throws Damage.
  uint64_t ReadBlock(const File& file, uint64_t offset, std::string& block) const;

  GameDigest digest;
  uint64_t seed = 0;
  uint64_t file_bytes = 0;
  uint64_t description_offset = 0;
  uint64_t top_offset = 0;    // Of the block at the top of the index.
  uint64_t index_levels = 0;  // Above the positions.
};

}  // namespace zermelo
