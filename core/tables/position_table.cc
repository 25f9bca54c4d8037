// Open addressing with linear probing and no tombstones. A thread claims an empty slot with a
// compare-and-swap of its header, writes the key, and then marks the slot ready. Growing and
// evicting happen while one thread has the table. Both move entries within the same array, so
// memory never holds two tables, and both rely on a key's home slot rising with its hash.

#include "core/tables/position_table.h"

#include <fmt/core.h>

#include <array>
#include <vector>

#include "core/base/error.h"
#include "core/base/text.h"

namespace zermelo {
namespace {

constexpr size_t kFirstCapacity = 512;
// If entries that took 2^this positions have to go, the table is far too small for the search.
constexpr size_t kMostEvictedWork = 10;

bool TryToResize(Array<uint64_t>& words, size_t size) {
  try {
    words.Resize(size);
    return true;
  } catch (const Error& error) {
    if (error.reason() != Reason::kOutOfMemory) throw;
    return false;
  }
}

}  // namespace

PositionTable::PositionTable(const KeyShape& shape, size_t extra_words, Budget& budget)
    : budget_(budget),
      view_{.usage = &usage_,
            .varies = shape.words == 0,
            .folds = shape.words != 0 && shape.last_bits <= SlotView::kCheckBits},
      slots_(budget),
      arena_(budget) {
  view_.key_words = view_.varies ? 1 : shape.words - (view_.folds ? 1 : 0);
  view_.slot_words = 1 + view_.key_words + extra_words;
  Clear();
}

size_t PositionTable::MakeRoomForThreads(size_t wanted) {
  wanted = std::min(wanted, kMostThreads);
  const auto most = [&] { return view_.capacity / 4 / most_uncounted(); };
  while (most() < wanted && GrowSlots()) {
  }
  return std::min(wanted, most());
}

void PositionTable::MakeRoom(PositionView key) {
  const size_t needed = IsLong(key) ? 1 + key.size() : 0;
  while (view_.IsFull() && !GrowSlots()) Evict();
  while (usage_.arena + needed > arena_.size() && !GrowArena(needed)) Evict();
}

void PositionTable::DropIf(absl::FunctionRef<bool(PositionView, uint32_t)> drop) {
  Position scratch;
  Rebuild([&](const uint64_t* slot) {
    return drop(KeyIn(slot, scratch), static_cast<uint32_t>(*slot >> 32));
  });
  if (size() == 0) Clear();
}

void PositionTable::Clear() {
  slots_ = Array<uint64_t>(budget_, kFirstCapacity * view_.slot_words);
  view_.capacity = kFirstCapacity;
  arena_ = Array<uint64_t>(budget_);
  view_.slots = slots_.begin();
  view_.arena = nullptr;
  view_.arena_size = 0;
  usage_.entries = usage_.arena = 0;
}

PositionView PositionTable::KeyIn(const uint64_t* slot, Position& scratch) const {
  if ((*slot & SlotView::kLong) != 0) return LongKeyAt(slot[1]);
  if (!view_.folds) return {slot + 1, view_.key_words};
  scratch.resize(view_.key_words + 1);
  std::copy_n(slot + 1, view_.key_words, scratch.begin());
  scratch.back() = *slot & (SlotView::kTaken - 1);
  return scratch;
}

[[gnu::always_inline]] inline size_t PositionTable::HomeOf(const uint64_t* slot,
                                                           Position& scratch) const {
  if (view_.folds && view_.key_words == 1) {
    const std::array key = {slot[1], *slot & (SlotView::kTaken - 1)};
    return view_.Home(Hash(key));
  }
  const bool is_in_slot = !view_.folds && (*slot & SlotView::kLong) == 0;
  return view_.Home(
      Hash(is_in_slot ? PositionView(slot + 1, view_.key_words) : KeyIn(slot, scratch)));
}

// An eighth of the memory is left for the stacks of the search and for the line of play.
size_t PositionTable::SpareWords() const {
  const size_t left = budget_.memory_left();
  return (left - std::min(left, budget_.memory().limit() / 8)) / sizeof(uint64_t);
}

// A key's home only moves up as the table grows. So slots are taken from the top down, and go into
// the part that is done. The few that would not are put back last.
bool PositionTable::GrowSlots() {
  const size_t old_capacity = view_.capacity;
  const size_t per_slot = view_.slot_words + usage_.arena / old_capacity;
  const size_t more = std::min(old_capacity, SpareWords() / per_slot);
  if (more < old_capacity / 8 || !TryToResize(slots_, (old_capacity + more) * view_.slot_words)) {
    return false;
  }
  view_.slots = slots_.begin();
  view_.capacity += more;
  Position scratch;
  std::vector<uint64_t> last;
  for (size_t place = old_capacity; place-- > 0;) {
    uint64_t* slot = view_.Slot(place);
    if (*slot == 0) continue;
    size_t to = HomeOf(slot, scratch);
    while (to > place && to < view_.capacity && *view_.Slot(to) != 0) ++to;
    if (to == place) continue;
    if (to < place || to == view_.capacity) {
      last.insert(last.end(), slot, slot + view_.slot_words);
      std::fill_n(slot, view_.slot_words, 0);
    } else {
      std::swap_ranges(slot, slot + view_.slot_words, view_.Slot(to));
    }
  }
  for (size_t at = 0; at < last.size(); at += view_.slot_words) Replace(&last[at], scratch);
  return true;
}

bool PositionTable::GrowArena(size_t least) {
  const size_t more = std::min(SpareWords(), arena_.size() / 2 + 16 * least);
  if (more < std::max(least, arena_.size() / 8) || !TryToResize(arena_, arena_.size() + more)) {
    return false;
  }
  view_.arena = arena_.begin();
  view_.arena_size = arena_.size();
  return true;
}

// Drops a third of the entries or more.
void PositionTable::Evict() {
  const auto work_of = [](const uint64_t* slot) {
    return (*slot & SlotView::kWork) >> SlotView::kWorkShift;
  };
  std::array<size_t, 32> by_work{};
  for (size_t place = 0; place < view_.capacity; ++place) {
    if (*view_.Slot(place) != 0) ++by_work.at(work_of(view_.Slot(place)));
  }
  size_t most = 0;
  for (size_t dropped = by_work[0]; dropped <= size() / 3; dropped += by_work.at(most)) {
    if (++most <= kMostEvictedWork) continue;
    throw Error(Reason::kOutOfMemory,
                fmt::format("the memory ran out: a table of {} is far too small for this search, "
                            "so the answer is unknown",
                            FormatBytes(static_cast<double>(bytes() + arena_.size() * 8))));
  }
  Rebuild([&](const uint64_t* slot) { return work_of(slot) <= most; });
}

// Going on from an empty slot, each entry can only move down to where it has been.
void PositionTable::Rebuild(absl::FunctionRef<bool(const uint64_t* slot)> drop) {
  size_t empty = 0;
  while (*view_.Slot(empty) != 0) ++empty;
  Position scratch;
  std::vector<uint64_t> held(view_.slot_words);
  size_t kept = 0;
  for (size_t place = view_.Next(empty); place != empty; place = view_.Next(place)) {
    if (*view_.Slot(place) == 0) continue;
    std::copy_n(view_.Slot(place), view_.slot_words, held.begin());
    std::fill_n(view_.Slot(place), view_.slot_words, 0);
    if (drop(held.data())) continue;
    Replace(held.data(), scratch);
    ++kept;
  }
  usage_.entries = kept;
  CompactArena();
}

void PositionTable::Replace(const uint64_t* slot, Position& scratch) {
  size_t place = HomeOf(slot, scratch);
  while (*view_.Slot(place) != 0) place = view_.Next(place);
  std::copy_n(slot, view_.slot_words, view_.Slot(place));
}

void PositionTable::CompactArena() {
  size_t kept = 0;
  for (size_t offset = 0, words = 0; offset < usage_.arena; offset += words) {
    words = 1 + arena_[offset];
    for (size_t place = view_.Home(Hash(LongKeyAt(offset))); *view_.Slot(place) != 0;
         place = view_.Next(place)) {
      uint64_t* slot = view_.Slot(place);
      if ((*slot & SlotView::kLong) == 0 || slot[1] != offset) continue;
      if (kept < offset) std::copy_n(&arena_[offset], words, &arena_[kept]);
      slot[1] = kept;
      kept += words;
      break;
    }
  }
  usage_.arena = kept;
}

}  // namespace zermelo
