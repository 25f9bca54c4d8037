// How the tables of core/tables are read, in a form that a kernel can inline. A view lasts until
// its table next makes room.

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
    uint64_t hash = key.size;
    for (size_t i = 0; i < key.size; ++i) {
      const __uint128_t product = __uint128_t{hash ^ key.words[i] ^ kSalt} * kMultiplier;
      hash = static_cast<uint64_t>(product) ^ static_cast<uint64_t>(product >> 64);
    }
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
    for (size_t i = 0; i < size; ++i) {
      if (held[i] != key.words[i]) return false;
    }
    return true;
  }

  // Two cache lines, as a probe often runs on into the second.
  [[gnu::always_inline]] void Prefetch(uint64_t hash) const {
    const uint64_t* slot = Slot(Home(hash));
    __builtin_prefetch(slot);
    __builtin_prefetch(slot + 8);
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

  uint64_t* slots = nullptr;
  const uint64_t* arena = nullptr;  // | size | words ... | for each long key.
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

  // Gives what Find needs, and starts loading what it will read.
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

  SlotView hashed;
  uint8_t* direct = nullptr;  // If there is a byte for every key.
  int shift = 0;              // Of a key, to give its byte.
};

}  // namespace zermelo
