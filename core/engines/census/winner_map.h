#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

#include "core/base/array.h"

namespace zermelo {

// Gives the winner at each position of a layer from its hash, and holds no keys: about five bytes
// for each position. It may be asked only about those.
class WinnerMap {
 public:
  // One bit each, so that a set of them is their union.
  static constexpr uint8_t kSecondWins = 1;
  static constexpr uint8_t kDrawn = 2;
  static constexpr uint8_t kFirstWins = 4;

  struct Entry {
    uint64_t hash;
    uint32_t item;  // A winner to be stored, or the place for one that is looked up.
  };

  // Of some winners. It reads up to eight bytes too many.
  static uint8_t UnionOf(const uint8_t* bytes, size_t count) {
    uint64_t all = 0;
    uint64_t word = 0;
    for (; count >= 8; count -= 8, bytes += 8) {
      std::memcpy(&word, bytes, 8);
      all |= word;
    }
    std::memcpy(&word, bytes, 8);
    all |= word & ((uint64_t{1} << 8 * count) - 1);
    all |= all >> 32;
    all |= all >> 16;
    return static_cast<uint8_t>(all | all >> 8);
  }

  explicit WinnerMap(Budget& budget) : cells_(budget) {}

  // Makes room for a layer of this size. Every part must then be stored.
  void Prepare(size_t positions);
  // Stores all the positions of one part, and overwrites `entries`. Threads may take different
  // parts. Throws UnfitForLayers in the rare case that it cannot tell two hashes apart.
  void Store(size_t part, std::span<Entry> entries);
  // Thread-safe. `scratch` has room for as many entries as there are hashes.
  void LookUp(std::span<const uint64_t> hashes, uint8_t* winners, Entry* scratch) const;

 private:
  struct Level {
    size_t first_cell = 0;
    size_t part_size = 0;
  };

  Array<uint8_t> cells_;
  std::array<Level, 16> levels_;
};

}  // namespace zermelo
