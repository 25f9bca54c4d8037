// Turns sorted positions into the bytes of a table's block, and back. Neither class is thread-safe.

#pragma once

#include <array>
#include <memory>
#include <string>
#include <string_view>

#include "core/tables/positions/position_set.h"

struct ZSTD_CCtx_s;
struct ZSTD_DCtx_s;

namespace zermelo {

// A block has a column each of sizes, keys, codes and depths.
using BlockColumns = std::array<std::string, 4>;

class BlockEncoder {
 public:
  BlockEncoder();

  // REQUIRES: they are in the order of ComparePositions.
  std::string Encode(const PositionBatch& positions);

 private:
  std::unique_ptr<ZSTD_CCtx_s, size_t (*)(ZSTD_CCtx_s*)> zstd_;
  BlockColumns columns_;
  std::string frame_;
};

class BlockDecoder {
 public:
  BlockDecoder();

  // Sets `positions`. Throws Damage.
  void Decode(std::string_view block, PositionBatch& positions);

 private:
  std::unique_ptr<ZSTD_DCtx_s, size_t (*)(ZSTD_DCtx_s*)> zstd_;
  BlockColumns columns_;
};

}  // namespace zermelo
