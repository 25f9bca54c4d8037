#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>

#include "absl/functional/function_ref.h"
#include "core/base/array.h"
#include "core/game/position.h"
#include "core/kernels/table_view.h"
#include "core/tables/key_shape.h"

namespace zermelo {

inline Packed KeyWords(PositionView key) { return {key.data(), key.size()}; }

// A hash table from keys to a 32-bit note and some extra words, all zero at first. It grows in
// place and, when memory is short, forgets the entries that took the least work. Whole keys are
// compared.
//
// Threads may share it, but for the calls that say otherwise. SlotView has the layout of a slot.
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
      SlotView::Update(*slot_, work, change);
    }

   private:
    std::atomic_ref<uint64_t> Word(size_t i) const { return std::atomic_ref(slot_[i]); }

    uint64_t* slot_ = nullptr;
    size_t first_extra_ = 0;
  };

  PositionTable(const KeyShape& shape, size_t extra_words, Budget& budget);
  PositionTable(const PositionTable&) = delete;
  PositionTable& operator=(const PositionTable&) = delete;

  static uint64_t Hash(PositionView key) { return SlotView::Hash(KeyWords(key)); }

  const SlotView& view() const { return view_; }
  [[gnu::always_inline]] void Prefetch(uint64_t hash) const { view_.Prefetch(hash); }
  Entry Find(PositionView key, uint64_t hash) const {
    return {view_.Find(KeyWords(key), hash), 1 + view_.key_words};
  }

  // Adds one to `made` if the entry is new. Gives none if it would be, but needs MakeRoom first.
  Entry FindOrAdd(PositionView key, uint64_t hash, size_t& made) {
    return {view_.FindOrAdd(KeyWords(key), hash, 0, made), 1 + view_.key_words};
  }
  // A thread may make this many entries before it must call Count.
  size_t most_uncounted() const {
    return std::clamp(view_.capacity / 4 / kMostThreads, kLeastUncounted, 8 * kLeastUncounted);
  }
  void Count(size_t made) {
    if (made > 0) usage_.entries.fetch_add(made, kRelaxed);
  }

  size_t size() const { return usage_.entries.load(kRelaxed); }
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
  static constexpr size_t kLeastUncounted = 128;
  static constexpr size_t kMostThreads = 256;

  bool IsLong(PositionView key) const { return view_.IsLong(KeyWords(key)); }
  Words LongKeyAt(size_t offset) const { return {&arena_[offset + 1], arena_[offset]}; }
  PositionView KeyIn(const uint64_t* slot, Position& scratch) const;
  size_t HomeOf(const uint64_t* slot, Position& scratch) const;
  size_t SpareWords() const;
  bool GrowSlots();
  bool GrowArena(size_t least);
  void Evict();
  void Rebuild(absl::FunctionRef<bool(const uint64_t* slot)> drop);
  void Replace(const uint64_t* slot, Position& scratch);
  void CompactArena();

  Budget& budget_;
  SlotView view_;
  Array<uint64_t> slots_;
  Array<uint64_t> arena_;
  SlotView::Usage usage_;
};

}  // namespace zermelo
