#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "core/base/array.h"

namespace zermelo {

using Words = std::span<const uint64_t>;

// Quicker than memcmp on the few words of a position.
inline bool SameWords(Words a, Words b) {
  if (a.size() != b.size()) return false;
  for (size_t i = 0; i < a.size(); ++i) {
    if (a[i] != b[i]) return false;
  }
  return true;
}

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

  static uint64_t Hash(Words key) {
    uint64_t hash = key.size();
    for (const uint64_t word : key) {
      const __uint128_t product = __uint128_t{hash ^ word ^ kSalt} * kMultiplier;
      hash = static_cast<uint64_t>(product) ^ static_cast<uint64_t>(product >> 64);
    }
    return hash * kMultiplier;
  }

  // These start loading what a look-up will need: its slot and, a little later, the likely key.
  void PrefetchSlot(uint64_t hash) const { __builtin_prefetch(&slots_[Home(hash)]); }
  void PrefetchKey(uint64_t hash) const {
    const uint32_t slot = slots_[Probe(hash, [](Id /*id*/) { return true; })];
    if (slot == 0) return;
    width_ != 0 ? __builtin_prefetch(&words_[IdIn(slot) * width_])
                : __builtin_prefetch(&starts_[IdIn(slot)]);
  }

  std::optional<Id> Find(Words key) const { return Find(key, Hash(key)); }
  std::optional<Id> Find(Words key, uint64_t hash) const {
    const uint32_t slot = slots_[SlotOf(key, hash)];
    return slot == 0 ? std::nullopt : std::optional(IdIn(slot));
  }

  Added Add(Words key) { return Add(key, Hash(key)); }
  Added Add(Words key, uint64_t hash) {
    const size_t place = SlotOf(key, hash);
    if (slots_[place] != 0) return {IdIn(slots_[place]), false};
    return {Insert(key, hash, place), true};
  }

  // Valid until the next addition.
  Words operator[](Id id) const {
    if (width_ != 0) return {&words_[id * width_], width_};
    return {words_.begin() + starts_[id], words_.begin() + starts_[id + 1]};
  }
  Id size() const { return size_; }

 private:
  static constexpr uint64_t kMultiplier = 0x9e3779b97f4a7c15;
  static constexpr uint64_t kSalt = 0x2545f4914f6cdd1d;

  size_t Home(uint64_t hash) const { return (hash >> 32) * slots_.size() >> 32; }
  Id IdIn(uint32_t slot) const { return (slot & id_mask_) - 1; }
  uint32_t SlotFor(uint64_t hash, Id id) const {
    return (static_cast<uint32_t>(hash) & ~id_mask_) | (id + 1);
  }

  // The first slot that is empty, or has this hash's bits and passes `test`.
  template <typename Test>
  size_t Probe(uint64_t hash, Test test) const {
    for (size_t place = Home(hash);; place = place + 1 == slots_.size() ? 0 : place + 1) {
      const uint32_t slot = slots_[place];
      if (slot == 0) return place;
      if ((slot ^ static_cast<uint32_t>(hash)) <= id_mask_ && test(IdIn(slot))) return place;
    }
  }
  size_t SlotOf(Words key, uint64_t hash) const {
    return Probe(hash, [&](Id id) { return SameWords((*this)[id], key); });
  }
  Id Insert(Words key, uint64_t hash, size_t place);
  void Grow();

  size_t width_;
  Id size_ = 0;
  // A slot is 0 or  | as many bits of the hash as there is room for | id + 1 |
  uint32_t id_mask_;
  Array<uint32_t> slots_;
  Array<uint64_t> words_;
  Array<size_t> starts_;  // Where each key begins in words_, if widths vary.
};

}  // namespace zermelo
