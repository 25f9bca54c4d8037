#pragma once

#include <atomic>
#include <cstdint>
#include <optional>

#include "core/search/tables/bounds_table.h"

namespace zermelo {

// A BoundsTable for a search that asks only who wins. It keeps a code for each position:
//
//     0        nothing is known          4 + 2d   a win within d plies
//     1, 2, 3  no loss, no win, neither  5 + 2d   a loss within d plies
//
// Once a hash table would be a good part of a byte for every possible key, it keeps those bytes
// instead, and hashes only the codes that are too large for one.
class WinnerTable {
 public:
  using Scale = DistanceScale;
  using Score = Scale::Score;

  WinnerTable(const KeyShape& shape, Budget& budget)
      : shape_(shape), budget_(budget), direct_(budget), table_(shape, 0, budget) {}

  uint64_t Prepare(PositionView key) const {
    if (!direct_.empty()) {
      __builtin_prefetch(&direct_[IndexOf(key)]);
      return IndexOf(key);
    }
    const uint64_t hash = WordIndex::Hash(key);
    table_.Prefetch(hash);
    return hash;
  }

  std::optional<Knowledge<Score>> Find(PositionView key, uint64_t prepared) const {
    uint32_t code = direct_.empty() ? kHashed : Byte(prepared).load(std::memory_order_relaxed);
    if (code == kHashed) {
      const auto entry = table_.Find(key, direct_.empty() ? prepared : WordIndex::Hash(key));
      code = entry.exists() ? entry.note() : 0;
    }
    if (code == 0) return std::nullopt;
    return Knowledge<Score>{Decode(code)};
  }

  bool Tighten(PositionView key, const Bounds<Score>& bounds, int work, size_t& made);

  PositionTable& entries() { return table_; }
  bool is_direct() const { return !direct_.empty(); }

  // No other thread may be using the table during these.
  void MakeRoom(PositionView key);
  void NextPass() {}
  void Clear();

 private:
  static constexpr uint32_t kHashed = 255;

  static Bounds<Score> Decode(uint32_t code) {
    if (code < 4)
      return {(code & 1) != 0 ? 0 : Scale::Lowest(), (code & 2) != 0 ? 0 : Scale::Highest()};
    const Score size = Scale::kHorizon - (code - 4) / 2;
    return code % 2 == 0 ? Bounds{size, Scale::Highest()} : Bounds{Scale::Lowest(), -size};
  }

  uint64_t IndexOf(PositionView key) const { return shape_.has_turn ? key[0] : key[0] >> 1; }
  std::atomic_ref<uint8_t> Byte(uint64_t index) const {
    return std::atomic_ref(const_cast<uint8_t&>(direct_[index]));
  }
  void ConsiderGoingDirect();

  KeyShape shape_;
  Budget& budget_;
  Array<uint8_t> direct_;
  bool stays_hashed_ = false;
  PositionTable table_;
};

}  // namespace zermelo
