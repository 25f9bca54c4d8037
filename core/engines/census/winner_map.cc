// A position's hash picks a cell, which holds the winner of all that pick it, if they agree. Mostly
// they do, and so it is the answer. The positions of any other cell pick again in the next
// level, which is a quarter of the size. A batch of look-ups goes through each level without a
// branch, so that their cache misses overlap.

#include "core/engines/census/winner_map.h"

#include <algorithm>
#include <utility>

#include "core/engines/census/layer.h"

namespace zermelo {
namespace {

constexpr uint8_t kMixed = 0xff;

bool IsMixed(uint8_t cell) { return cell == kMixed; }

// The hash for the next level, in the same part.
uint64_t Rehashed(uint64_t hash) {
  constexpr uint64_t kLowBits = ~uint64_t{0} >> kLayerPartBits;
  return (hash & ~kLowBits) | ((hash ^ (hash & kLowBits) >> 27) * 0x9e3779b97f4a7c15 & kLowBits);
}

}  // namespace

void WinnerMap::Prepare(size_t positions) {
  constexpr size_t kCellsPerPosition = 4;
  size_t cells = 0;
  size_t part_size = kCellsPerPosition * positions / kLayerParts;
  for (Level& level : levels_) {
    level = {cells, part_size + 32};
    cells += level.part_size * kLayerParts;
    part_size /= 4;
  }
  cells_.Resize(cells);
}

void WinnerMap::Store(size_t part, std::span<Entry> entries) {
  for (const auto [first_cell, size] : levels_) {
    if (entries.empty()) return;
    uint8_t* cells = &cells_[first_cell + part * size];
    std::fill_n(cells, size, 0);
    for (const Entry entry : entries) {
      uint8_t& cell = cells[PlaceInPart(entry.hash, size)];
      const uint32_t clashes = uint32_t{cell != 0} & uint32_t{cell != entry.item};
      cell = static_cast<uint8_t>(entry.item | -clashes);
    }
    size_t left = 0;
    for (const Entry entry : entries) {
      entries[left] = {Rehashed(entry.hash), entry.item};
      left += IsMixed(cells[PlaceInPart(entry.hash, size)]) ? 1 : 0;
    }
    entries = entries.first(left);
  }
  if (!entries.empty()) throw UnfitForLayers();
}

void WinnerMap::LookUp(std::span<const uint64_t> hashes, uint8_t* winners, Entry* scratch) const {
  const uint8_t* const cells = cells_.begin();
  const auto cell_of = [cells](Level level, uint64_t hash) {
    return cells + level.first_cell + PlaceInParts(hash, level.part_size);
  };
  const Level top = levels_[0];
  for (size_t i = 0; i < hashes.size(); ++i) winners[i] = *cell_of(top, hashes[i]);
  size_t left = 0;
  for (size_t i = 0; i < hashes.size(); ++i) {
    scratch[left] = {hashes[i], static_cast<uint32_t>(i)};
    left += IsMixed(winners[i]) ? 1 : 0;
  }
  for (size_t depth = 1; left > 0; ++depth) {
    const Level level = levels_.at(depth);
    const std::span entries(scratch, std::exchange(left, 0));
    for (Entry& entry : entries) {
      entry.hash = Rehashed(entry.hash);
      winners[entry.item] = *cell_of(level, entry.hash);
    }
    for (const Entry entry : entries) {
      scratch[left] = entry;
      left += IsMixed(winners[entry.item]) ? 1 : 0;
    }
  }
}

}  // namespace zermelo
