#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <optional>

#include "core/tables/position_table.h"
#include "core/tables/scales.h"

namespace zermelo {

// What a table knows of a position.
template <typename Score>
struct StoredBounds {
  Bounds<Score> bounds;
  uint32_t searches = 0;  // How often the position was searched in this pass.
};

// The bounds that alpha-beta has proved. Each only ever tightens, unless its entry is forgotten.
// Threads may share it as they may a PositionTable.
template <typename ScaleType>
class BoundsTable {
 public:
  using Scale = ScaleType;
  using Score = Scale::Score;

  BoundsTable(const KeyShape& shape, Budget& budget)
      : scale_(budget),
        lowest_(scale_.Pack(Scale::Lowest())),
        highest_(scale_.Pack(Scale::Highest())),
        table_(shape, 2, budget) {}

  // Gives what Find needs, and starts loading what it will read.
  uint64_t Prepare(PositionView key) const {
    const uint64_t hash = PositionTable::Hash(key);
    table_.Prefetch(hash);
    return hash;
  }

  std::optional<StoredBounds<Score>> Find(PositionView key, uint64_t prepared) const {
    const PositionTable::Entry entry = table_.Find(key, prepared);
    if (!entry.exists()) return std::nullopt;
    return StoredBounds<Score>{{Read(entry.extra(0).load(std::memory_order_relaxed), lowest_),
                                Read(entry.extra(1).load(std::memory_order_relaxed), highest_)},
                               SearchesIn(entry.note())};
  }

  // Returns false if it needs MakeRoom first. `work` and `made` are as in PositionTable.
  bool Tighten(PositionView key, const Bounds<Score>& bounds, int work, size_t& made) {
    const PositionTable::Entry entry = table_.FindOrAdd(key, PositionTable::Hash(key), made);
    if (!entry.exists()) return false;
    Improve(entry.extra(0), lowest_, bounds.lower, std::greater());
    Improve(entry.extra(1), highest_, bounds.upper, std::less());
    entry.Update(work,
                 [&](uint32_t note) { return pass_ << 8 | std::min(SearchesIn(note) + 1, 255U); });
    return true;
  }

  PositionTable& entries() { return table_; }

  // No other thread may be using the table during these.
  void MakeRoom(PositionView key) { table_.MakeRoom(key); }
  void Clear() { table_.Clear(); }
  // It wraps round, which can only change how hard a position is searched.
  void NextPass() { pass_ = (pass_ + 1) & 0xffffff; }

 private:
  // A note is  | pass: 24 | searches: 8 |
  uint32_t SearchesIn(uint32_t note) const { return note >> 8 == pass_ ? note & 255 : 0; }

  // A bound is stored so that 0 is none.
  Score Read(uint64_t word, uint64_t none) const {
    return scale_.Unpack(static_cast<Scale::Stored>(word ^ none));
  }
  template <typename IsBetter>
  void Improve(std::atomic_ref<uint64_t> word, uint64_t none, const Score& bound,
               IsBetter is_better) {
    uint64_t old = word.load(std::memory_order_relaxed);
    while (is_better(bound, Read(old, none)) &&
           !word.compare_exchange_weak(old, scale_.Pack(bound) ^ none, std::memory_order_relaxed)) {
    }
  }

  Scale scale_;
  uint64_t lowest_;
  uint64_t highest_;
  uint32_t pass_ = 0;
  PositionTable table_;
};

}  // namespace zermelo
