#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

#include <bit>
#include "core/base/array.h"

namespace zermelo {

// Gives the winner at each position of a layer from its hash, and holds no keys: about five bytes
// for each position. It may be asked only about those.
class WinnerMap {
 public:
  // A winner is a byte, and a greater one is better for the first player. The first player's win at
  // a distance is kDrawn + kFar less that distance, and the second's is as far below kDrawn.
  static constexpr int kDrawn = 127;
  static constexpr int kFar = 126;

  struct Entry {
    uint64_t hash;
    uint32_t item;  // A winner to be stored, or the place for one that is looked up.
  };

  // Of some winners, for the player with this turn. It reads up to eight bytes too many.
  static uint8_t BestOf(const uint8_t* bytes, size_t count, uint64_t turn) {
    using Bytes = uint8_t __attribute__((vector_size(8)));
    const auto greater = [](uint64_t a, uint64_t b) {
      const auto x = std::bit_cast<Bytes>(a);
      const auto y = std::bit_cast<Bytes>(b);
      return std::bit_cast<uint64_t>(x > y ? x : y);
    };
    const uint64_t flip = -turn;
    uint64_t best = 0;
    uint64_t word = 0;
    for (; count >= 8; count -= 8, bytes += 8) {
      std::memcpy(&word, bytes, 8);
      best = greater(best, word ^ flip);
    }
    std::memcpy(&word, bytes, 8);
    best = greater(best, (word ^ flip) & ((uint64_t{1} << 8 * count) - 1));
    best = greater(best, best >> 32);
    best = greater(best, best >> 16);
    return static_cast<uint8_t>(greater(best, best >> 8) ^ flip);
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
