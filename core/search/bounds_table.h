#pragma once

#include <cstdint>
#include <optional>

#include "core/base/array.h"
#include "core/base/word_index.h"
#include "core/game/position.h"

namespace zermelo {

// What has been proved of a position: lower <= value <= upper.
template <typename Score>
struct Bounds {
  Score lower;
  Score upper;
};

// The bounds that alpha-beta has proved, which only ever tighten.
template <typename Scale>
class BoundsTable {
 public:
  using Score = typename Scale::Score;
  struct Entry {
    Bounds<Score> bounds;
    int searches = 0;  // How often the position was searched in this pass.
  };

  BoundsTable(size_t key_words, Budget& budget)
      : scale_(budget), index_(key_words, budget), records_(budget) {}

  void NextPass() { ++pass_; }

  void Prefetch(PositionView key) const { index_.Prefetch(WordIndex::Hash(key)); }

  std::optional<Entry> Find(PositionView key) const {
    const std::optional<WordIndex::Id> id = index_.Find(key);
    if (!id) return std::nullopt;
    const Record& record = records_[*id];
    return Entry{{scale_.Unpack(record.lower), scale_.Unpack(record.upper)},
                 record.pass == pass_ ? record.searches : 0};
  }

  void Tighten(PositionView key, const Bounds<Score>& bounds) {
    Record fresh = {scale_.Pack(bounds.lower), scale_.Pack(bounds.upper), pass_, 1};
    records_.MakeRoom(1);
    const auto [id, is_new] = index_.Add(key);
    if (is_new) return records_.push_back(fresh);
    const Record& old = records_[id];
    if (scale_.Unpack(old.lower) > bounds.lower) fresh.lower = old.lower;
    if (scale_.Unpack(old.upper) < bounds.upper) fresh.upper = old.upper;
    if (old.pass == pass_) fresh.searches = static_cast<uint16_t>(old.searches + 1);
    records_[id] = fresh;
  }

 private:
  struct Record {
    typename Scale::Stored lower;
    typename Scale::Stored upper;
    uint16_t pass;  // It wraps round, which can only change how hard a position is searched.
    uint16_t searches;
  };

  Scale scale_;
  WordIndex index_;
  Array<Record> records_;
  uint16_t pass_ = 0;
};

}  // namespace zermelo
