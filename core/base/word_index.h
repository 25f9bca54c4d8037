#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "core/base/array.h"

namespace zermelo {

using Words = std::span<const uint64_t>;

// Numbers distinct runs of words 0, 1, 2, ... as they are added, so that whatever is known of them
// can live in plain arrays. Whole keys are compared: a collision is never a wrong answer.
// If an addition throws, the index is unchanged. Not thread-safe.
class WordIndex {
 public:
  using Id = uint32_t;
  struct Added {
    Id id;
    bool is_new;
  };

  // Every key has `width` words, or any number if `width` is 0.
  WordIndex(size_t width, Budget& budget);

  static uint32_t Hash(Words key) {
    uint64_t hash = key.size();
    for (const uint64_t word : key) {
      const __uint128_t product = __uint128_t{hash ^ word ^ kSalt} * kMultiplier;
      hash = static_cast<uint64_t>(product) ^ static_cast<uint64_t>(product >> 64);
    }
    return static_cast<uint32_t>(hash * kMultiplier >> 32);
  }

  // Starts loading the memory that a look-up will need.
  void Prefetch(uint32_t hash) const { __builtin_prefetch(&slots_[hash >> shift_]); }

  std::optional<Id> Find(Words key) const { return Find(key, Hash(key)); }
  std::optional<Id> Find(Words key, uint32_t hash) const {
    const Slot& slot = slots_[SlotOf(key, hash)];
    return slot.id_plus_one == 0 ? std::nullopt : std::optional(slot.id_plus_one - 1);
  }

  Added Add(Words key) { return Add(key, Hash(key)); }
  Added Add(Words key, uint32_t hash) {
    const size_t place = SlotOf(key, hash);
    if (slots_[place].id_plus_one != 0) return {slots_[place].id_plus_one - 1, false};
    return {Insert(key, hash, place), true};
  }

  // Valid until the next addition.
  Words operator[](Id id) const {
    if (width_ != 0) return {&words_[id * width_], width_};
    return {words_.begin() + starts_[id], words_.begin() + starts_[id + 1]};
  }
  Id size() const { return size_; }

 private:
  // Keeping the hash spares a mismatch, and growth, from reading the key.
  struct Slot {
    uint32_t hash;
    Id id_plus_one;  // 0 in an empty slot.
  };

  static constexpr uint64_t kMultiplier = 0x9e3779b97f4a7c15;
  static constexpr uint64_t kSalt = 0x2545f4914f6cdd1d;

  // The slot that holds `key`, or the empty one where it belongs.
  size_t SlotOf(Words key, uint32_t hash) const {
    for (size_t place = hash >> shift_;; place = (place + 1) & (slots_.size() - 1)) {
      const Slot& slot = slots_[place];
      if (slot.id_plus_one == 0) return place;
      if (slot.hash == hash && Same((*this)[slot.id_plus_one - 1], key)) return place;
    }
  }
  static bool Same(Words a, Words b) {
    return a.size() == 1 ? b.size() == 1 && a[0] == b[0] : std::ranges::equal(a, b);
  }
  Id Insert(Words key, uint32_t hash, size_t place);
  void DoubleSlots();

  Budget* budget_;
  size_t width_;
  Id size_ = 0;
  int shift_;  // A hash's top bits choose its slot.
  Array<Slot> slots_;
  Array<uint64_t> words_;
  Array<size_t> starts_;  // Where each key begins in words_, if widths vary.
};

}  // namespace zermelo
