#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "absl/functional/function_ref.h"
#include "core/base/array.h"
#include "core/base/prefetch.h"
#include "core/game/position.h"
#include "core/tables/key_shape.h"

namespace zermelo {

// A hash table from keys to a 32-bit note and some extra words, all zero at first. It grows in
// place and, when memory is short, forgets the entries that took the least work. Whole keys are
// compared.
//
// Threads may share it, but for the calls that say otherwise. A slot is
//
//     | header | words of the key ... | extra words ... |
//
//     header:  | note: 32 | work: 5 | ready | long | taken | check: 24 |
//
// `check` is the key's last word if that always fits, and otherwise part of its hash. Where sizes
// vary, a key of several words is `long`, and the slot holds its place in an arena.
class PositionTable {
 public:
  class Entry {
   public:
    Entry() = default;
    Entry(uint64_t* slot, size_t first_extra) : slot_(slot), first_extra_(first_extra) {}

    bool exists() const { return slot_ != nullptr; }
    uint32_t note() const { return static_cast<uint32_t>(Word(0).load(kRelaxed) >> 32); }
    std::atomic_ref<uint64_t> extra(size_t i) const { return Word(first_extra_ + i); }

    // Replaces the note by `change(note)`. `work` is the logarithm of what finding it cost.
    template <typename Change>
    void Update(int work, Change change) const {
      for (uint64_t old = Word(0).load(kRelaxed), header = 0;;) {
        header = uint64_t{change(static_cast<uint32_t>(old >> 32))} << 32 | (old & kIdentity) |
                 std::max(old & kWork, static_cast<uint64_t>(std::min(work, 31)) << kWorkShift);
        if (Word(0).compare_exchange_weak(old, header, kRelaxed)) return;
      }
    }

   private:
    std::atomic_ref<uint64_t> Word(size_t i) const { return std::atomic_ref(slot_[i]); }

    uint64_t* slot_ = nullptr;
    size_t first_extra_ = 0;
  };

  // A thread may make this many entries before it must call Count.
  static constexpr size_t kMostUncounted = 128;

  PositionTable(const KeyShape& shape, size_t extra_words, Budget& budget);

  // Two cache lines, as a probe often runs on into the second.
  void Prefetch(uint64_t hash) const {
    const uint64_t* slot = Slot(Home(hash));
    StartLoading(slot);
    StartLoading(slot + 8);
  }

  Entry Find(PositionView key, uint64_t hash) const {
    const uint64_t wanted = Identity(key, hash) | kReady;
    for (size_t place = Home(hash);; place = Next(place)) {
      uint64_t* slot = Slot(place);
      const uint64_t header = std::atomic_ref(*slot).load(std::memory_order_acquire);
      if (header == 0) return {};
      if ((header & kIdentity) == wanted && Holds(slot, key)) return {slot, 1 + key_words_};
    }
  }

  // Adds one to `made` if the entry is new. Gives none if it would be, but needs MakeRoom first.
  Entry FindOrAdd(PositionView key, uint64_t hash, size_t& made);
  void Count(size_t made) {
    if (made > 0) count_.fetch_add(made, kRelaxed);
  }

  size_t size() const { return count_.load(kRelaxed); }
  size_t bytes() const { return slots_.size() * sizeof(uint64_t); }

  // No other thread may be using the table during these.

  // Gives how many of these threads it then has the slack for.
  size_t MakeRoomForThreads(size_t wanted);
  // Lets `key` be added. Throws Error if memory is so short that a search would only go in circles.
  void MakeRoom(PositionView key);
  // Drops the entries for which `drop(key, note)` says so, and lets go of memory if that is all.
  void DropIf(absl::FunctionRef<bool(PositionView, uint32_t)> drop);
  void Clear();

 private:
  static constexpr auto kRelaxed = std::memory_order_relaxed;
  static constexpr size_t kCheckBits = 24;
  static constexpr uint64_t kTaken = uint64_t{1} << kCheckBits;
  static constexpr uint64_t kLong = kTaken << 1;
  static constexpr uint64_t kReady = kTaken << 2;
  static constexpr int kWorkShift = kCheckBits + 3;
  static constexpr uint64_t kIdentity = (uint64_t{1} << kWorkShift) - 1;
  static constexpr uint64_t kWork = uint64_t{31} << kWorkShift;

  size_t Home(uint64_t hash) const {
    return static_cast<size_t>(__uint128_t{hash} * capacity_ >> 64);
  }
  size_t Next(size_t place) const { return place + 1 == capacity_ ? 0 : place + 1; }
  uint64_t* Slot(size_t place) const { return const_cast<uint64_t*>(&slots_[place * slot_words_]); }

  bool IsLong(PositionView key) const { return varies_ && key.size() > 1; }
  uint64_t Identity(PositionView key, uint64_t hash) const {
    return kTaken | (IsLong(key) ? kLong : 0) | (folds_ ? key.back() : hash >> 8 & (kTaken - 1));
  }
  Words LongKeyAt(size_t offset) const { return {&arena_[offset + 1], arena_[offset]}; }
  bool Holds(const uint64_t* slot, PositionView key) const {
    return IsLong(key) ? SameWords(LongKeyAt(slot[1]), key)
                       : SameWords({slot + 1, key_words_}, key.first(key_words_));
  }

  bool IsFull() const { return size() >= capacity_ / 10 * 7; }
  std::optional<size_t> StoreLongKey(PositionView key);
  PositionView KeyIn(const uint64_t* slot, Position& scratch) const;
  size_t SpareWords() const;
  bool GrowSlots();
  bool GrowArena(size_t least);
  void Evict();
  void Rebuild(absl::FunctionRef<bool(const uint64_t* slot)> drop);
  void Replace(const uint64_t* slot, Position& scratch);
  void CompactArena();

  Budget& budget_;
  bool varies_;
  bool folds_;        // The key's last word is its check.
  size_t key_words_;  // In a slot.
  size_t slot_words_;
  size_t capacity_ = 0;
  Array<uint64_t> slots_;
  Array<uint64_t> arena_;  // | size | words ... | for each long key.

  // These change often, so they have a cache line of their own.
  alignas(64) std::atomic<size_t> count_ = 0;
  std::atomic<size_t> arena_used_ = 0;
};

}  // namespace zermelo
