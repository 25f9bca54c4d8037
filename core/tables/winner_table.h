#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <optional>

#include "core/base/prefetch.h"
#include "core/tables/bounds_table.h"

namespace zermelo {

// A BoundsTable for a search that asks only who wins. It keeps a code for each position, as
// CodeView describes.
//
// Once a hash table would be a good part of a byte for every possible key, it keeps those bytes
// instead, and hashes only the codes that are too large for one.
class WinnerTable {
 public:
  using Scale = DistanceScale;
  using Score = Scale::Score;
  static constexpr uint32_t kDrawn = CodeView::kDrawn;
  static constexpr uint32_t kDecided = CodeView::kDecided;
  static constexpr uint32_t kHashed = CodeView::kHashed;
  static constexpr size_t kMostAtOnce = 32;

  WinnerTable(const KeyShape& shape, Budget& budget)
      : shape_(shape), budget_(budget), direct_(budget), table_(shape, 0, budget) {}

  uint64_t Prepare(PositionView key) const {
    if (!direct_.empty()) {
      StartLoading(&direct_[IndexOf(key)]);
      return IndexOf(key);
    }
    const uint64_t hash = PositionTable::Hash(key);
    table_.Prefetch(hash);
    return hash;
  }

  std::optional<StoredBounds<Score>> Find(PositionView key, uint64_t prepared) const {
    const uint32_t code = direct_.empty() ? HashedCode(key, prepared) : DirectCode(key);
    if (code == 0) return std::nullopt;
    return StoredBounds<Score>{Decode(code)};
  }

  // Calls `take(i, code)` for `key_at(i)`, with i from 0 to `count`, which is at most kMostAtOnce.
  template <typename KeyAt, typename Take>
  [[gnu::always_inline]] void ForEachCode(size_t count, KeyAt key_at, Take take) const {
    if (!direct_.empty()) {
      const uint8_t* bytes = direct_.begin();
      const int shift = shape_.has_turn ? 0 : 1;
      for (size_t i = 0; i < count; ++i) StartLoading(bytes + (key_at(i)[0] >> shift));
      for (size_t i = 0; i < count; ++i) {
        const uint32_t code = Byte(bytes, key_at(i)[0] >> shift).load(std::memory_order_relaxed);
        take(i, code != kHashed ? code : DirectCode(key_at(i)));
      }
      return;
    }
    std::array<uint64_t, kMostAtOnce> hashes;  // NOLINT(*-member-init): as far as it is used.
    for (size_t i = 0; i < count; ++i) table_.Prefetch(hashes[i] = PositionTable::Hash(key_at(i)));
    for (size_t i = 0; i < count; ++i) take(i, HashedCode(key_at(i), hashes[i]));
  }

  static Bounds<Score> Decode(uint32_t code) {
    if (code < kDecided)
      return {(code & 1) != 0 ? 0 : Scale::Lowest(), (code & 2) != 0 ? 0 : Scale::Highest()};
    const Score size = Scale::kHorizon - (code - kDecided) / 2;
    return code % 2 == 0 ? Bounds{size, Scale::Highest()} : Bounds{Scale::Lowest(), -size};
  }

  bool Tighten(PositionView key, const Bounds<Score>& bounds, int work, size_t& made);

  CodeView view() {
    return {table_.view(), direct_.empty() ? nullptr : direct_.begin(), shape_.has_turn ? 0 : 1};
  }
  PositionTable& entries() { return table_; }
  bool is_direct() const { return !direct_.empty(); }

  // No other thread may be using the table during these.
  void MakeRoom(PositionView key);
  void NextPass() {}
  void Clear();

 private:
  uint32_t HashedCode(PositionView key, uint64_t hash) const {
    const PositionTable::Entry entry = table_.Find(key, hash);
    return entry.exists() ? entry.note() : 0;
  }
  uint32_t DirectCode(PositionView key) const {
    const uint32_t code = Byte(direct_.begin(), IndexOf(key)).load(std::memory_order_relaxed);
    return code != kHashed ? code : LargeCode(key);
  }
  uint32_t LargeCode(PositionView key) const;

  uint64_t IndexOf(PositionView key) const { return shape_.has_turn ? key[0] : key[0] >> 1; }
  static std::atomic_ref<uint8_t> Byte(const uint8_t* bytes, uint64_t index) {
    return std::atomic_ref(const_cast<uint8_t&>(bytes[index]));
  }
  void ConsiderGoingDirect();

  KeyShape shape_;
  Budget& budget_;
  Array<uint8_t> direct_;
  bool stays_hashed_ = false;
  PositionTable table_;
};

}  // namespace zermelo
