// How the tables of core/tables are read and written, in a form that a kernel can inline. A view
// lasts until its table next makes room.

#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>

#include "core/kernels/kernel.h"

namespace zermelo {

// The slots of a PositionTable. Each is
//
//     | header | words of the key ... | extra words ... |
//
//     header:  | note: 32 | work: 5 | ready | long | taken | check: 24 |
//
// `check` is the key's last word if that always fits, and otherwise part of its hash. Where sizes
// vary, a key of several words is `long`, and the slot holds its place in an arena.
struct SlotView {
  static constexpr size_t kCheckBits = 24;
  static constexpr uint64_t kTaken = uint64_t{1} << kCheckBits;
  static constexpr uint64_t kLong = kTaken << 1;
  static constexpr uint64_t kReady = kTaken << 2;
  static constexpr int kWorkShift = kCheckBits + 3;
  static constexpr uint64_t kIdentity = (uint64_t{1} << kWorkShift) - 1;
  static constexpr uint64_t kWork = uint64_t{31} << kWorkShift;

  static uint64_t Hash(Packed key) {
    constexpr uint64_t kMultiplier = 0x9e3779b97f4a7c15;
    constexpr uint64_t kSalt = 0x2545f4914f6cdd1d;
    const auto mix = [](uint64_t bits) {
      const __uint128_t product = __uint128_t{bits ^ kSalt} * kMultiplier;
      return static_cast<uint64_t>(product) ^ static_cast<uint64_t>(product >> 64);
    };
    uint64_t hash = mix(key.size ^ key.words[0]);
    if (key.size > 1) hash = mix(hash ^ key.words[1]);
    for (size_t i = 2; i < key.size; ++i) hash = mix(hash ^ key.words[i]);
    return hash * kMultiplier;
  }

  size_t Home(uint64_t hash) const {
    return static_cast<size_t>(__uint128_t{hash} * capacity >> 64);
  }
  size_t Next(size_t place) const { return place + 1 == capacity ? 0 : place + 1; }
  uint64_t* Slot(size_t place) const { return slots + place * slot_words; }

  bool IsLong(Packed key) const { return key.size > 1 && varies; }
  uint64_t Identity(Packed key, uint64_t hash) const {
    return kTaken | (IsLong(key) ? kLong : 0) |
           (folds ? key.words[key.size - 1] : hash >> 8 & (kTaken - 1));
  }
  // REQUIRES: the slot has the key's identity.
  bool Holds(const uint64_t* slot, Packed key) const {
    const uint64_t* held = slot + 1;
    size_t size = key_words;
    if (IsLong(key)) {
      size = arena[slot[1]];
      held = arena + slot[1] + 1;
      if (size != key.size) return false;
    }
    if (size > 0 && held[0] != key.words[0]) return false;
    for (size_t i = 1; i < size; ++i) {
      if (held[i] != key.words[i]) return false;
    }
    return true;
  }

  // A probe often runs on for a few slots, which may be in the next cache line.
  [[gnu::always_inline]] void Prefetch(uint64_t hash) const {
    const uint64_t* slot = Slot(Home(hash));
    __builtin_prefetch(slot);
    __builtin_prefetch(slot + 6);
  }

  // Null if no slot has the key.
  uint64_t* Find(Packed key, uint64_t hash) const {
    const uint64_t wanted = Identity(key, hash) | kReady;
    for (size_t place = Home(hash);; place = Next(place)) {
      uint64_t* slot = Slot(place);
      const uint64_t header = std::atomic_ref(*slot).load(std::memory_order_acquire);
      if (header == 0) return nullptr;
      if ((header & kIdentity) == wanted && Holds(slot, key)) return slot;
    }
  }

  // A new slot gets `payload`, which is a note and work, and adds one to `made`. Null if the table
  // must make room first.
  uint64_t* FindOrAdd(Packed key, uint64_t hash, uint64_t payload, size_t& made) const {
    const uint64_t identity = Identity(key, hash);
    for (size_t place = Home(hash);;) {
      uint64_t* slot = Slot(place);
      const std::atomic_ref shared(*slot);
      uint64_t header = shared.load(std::memory_order_acquire);
      if (header != 0) {
        if ((header & kIdentity) == identity) continue;  // It may be getting this key.
        if ((header & kIdentity) == (identity | kReady) && Holds(slot, key)) return slot;
        place = Next(place);
        continue;
      }
      uint64_t offset = 0;
      if (IsFull() || (IsLong(key) && !AddLongKey(key, offset))) return nullptr;
      if (!shared.compare_exchange_strong(header, identity, std::memory_order_relaxed)) continue;
      for (size_t i = 0; i < key_words; ++i) slot[1 + i] = IsLong(key) ? offset : key.words[i];
      shared.store(identity | kReady | payload, std::memory_order_release);
      ++made;
      return slot;
    }
  }

  bool AddLongKey(Packed key, uint64_t& offset) const {
    offset = usage->arena.load(std::memory_order_relaxed);
    do {
      if (offset + 1 + key.size > arena_size) return false;
    } while (!usage->arena.compare_exchange_weak(offset, offset + 1 + key.size,
                                                 std::memory_order_relaxed));
    arena[offset] = key.size;
    for (size_t i = 0; i < key.size; ++i) arena[offset + 1 + i] = key.words[i];
    return true;
  }

  // `work` is the logarithm of what finding the note cost.
  static uint64_t Payload(uint32_t note, int work) {
    return uint64_t{note} << 32 | static_cast<uint64_t>(work < 31 ? work : 31) << kWorkShift;
  }

  // Replaces the slot's note by `change(note)`.
  template <typename Change>
  static void Update(uint64_t& slot, int work, Change change) {
    const std::atomic_ref shared(slot);
    for (uint64_t old = shared.load(std::memory_order_relaxed);;) {
      const auto old_work = static_cast<int>((old & kWork) >> kWorkShift);
      const uint64_t header = (old & kIdentity) | Payload(change(static_cast<uint32_t>(old >> 32)),
                                                          work > old_work ? work : old_work);
      if (shared.compare_exchange_weak(old, header, std::memory_order_relaxed)) return;
    }
  }

  bool IsFull() const {
    return usage->entries.load(std::memory_order_relaxed) >= capacity / 10 * 7;
  }

  // These change often, so they have a cache line of their own.
  struct alignas(64) Usage {
    std::atomic<uint64_t> entries = 0;
    std::atomic<uint64_t> arena = 0;
  };

  Usage* usage = nullptr;
  uint64_t* slots = nullptr;
  uint64_t* arena = nullptr;  // | size | words ... | for each long key.
  size_t arena_size = 0;
  size_t capacity = 0;
  size_t key_words = 0;  // In a slot.
  size_t slot_words = 0;
  bool varies = false;
  bool folds = false;  // The key's last word is its check.
};

// The codes of a WinnerTable, which say what is known of a position:
//
//     0        nothing                   4 + 2d   a win within d plies
//     1, 2, 3  no loss, no win, neither  5 + 2d   a loss within d plies
struct CodeView {
  static constexpr uint32_t kNoLoss = 1;
  static constexpr uint32_t kNoWin = 2;
  static constexpr uint32_t kDrawn = 3;
  static constexpr uint32_t kDecided = 4;   // The least code of a win or a loss.
  static constexpr uint32_t kHashed = 255;  // In a byte: the code is too large for it.

  static uint32_t OfOutcome(int64_t outcome) {
    if (outcome == 0) return kDrawn;
    return outcome > 0 ? kDecided : kDecided + 1;
  }
  // What a move is worth to its maker, if its target has this code.
  static uint32_t OfMove(uint32_t code, bool again) {
    if (code >= kDecided) return (again ? code : code ^ 1) + 2;
    return again ? code : (code >> 1 | code << 1) & kDrawn;
  }
  // Of two moves that cannot win. `a` may be 0, for none.
  static uint32_t BestOfFailures(uint32_t a, uint32_t b) {
    if (a == 0 || a >= kDecided) return b < kDecided || b > a ? b : a;
    return b < kDecided ? a | b : a;
  }
  // Of two that are true of one position.
  static uint32_t Merge(uint32_t a, uint32_t b) {
    if (a < kDecided && b < kDecided) return a | b;
    return (a < kDecided || b < kDecided) == (a > b) ? a : b;
  }

  // Gives what Find and Tighten need, and starts loading what they will read.
  [[gnu::always_inline]] uint64_t Prepare(Packed key) const {
    if (direct != nullptr) {
      __builtin_prefetch(direct + (key.words[0] >> shift));
      return key.words[0] >> shift;
    }
    const uint64_t hash = SlotView::Hash(key);
    hashed.Prefetch(hash);
    return hash;
  }

  [[gnu::always_inline]] uint32_t Find(Packed key, uint64_t prepared) const {
    if (direct != nullptr) {
      const uint32_t code = std::atomic_ref(direct[prepared]).load(std::memory_order_relaxed);
      if (code != kHashed) return code;
      prepared = SlotView::Hash(key);
    }
    uint64_t* slot = hashed.Find(key, prepared);
    if (slot == nullptr) return 0;
    return static_cast<uint32_t>(std::atomic_ref(*slot).load(std::memory_order_relaxed) >> 32);
  }

  // Returns false if the table must make room first.
  bool Tighten(Packed key, uint64_t prepared, uint32_t code, int work, size_t& made) const {
    if (direct == nullptr || code >= kHashed) {
      const size_t before = made;
      uint64_t* slot = hashed.FindOrAdd(key, direct == nullptr ? prepared : SlotView::Hash(key),
                                        SlotView::Payload(code, work), made);
      if (slot == nullptr) return false;
      if (made == before)
        SlotView::Update(*slot, work, [&](uint32_t note) { return Merge(note, code); });
    }
    if (direct == nullptr) return true;
    const std::atomic_ref byte(direct[prepared]);
    for (uint8_t old = byte.load(std::memory_order_relaxed);;) {
      const auto merged = static_cast<uint8_t>(Merge(old, code < kHashed ? code : kHashed));
      if (merged == old || byte.compare_exchange_weak(old, merged, std::memory_order_relaxed))
        return true;
    }
  }

  SlotView hashed;
  uint8_t* direct = nullptr;  // If there is a byte for every key.
  int shift = 0;              // Of a key, to give its byte.
};

}  // namespace zermelo
