#include "core/rules/native/label_table.h"

#include <algorithm>
#include <utility>

namespace zermelo::rules {
namespace {

constexpr size_t kMostLabels = size_t{1} << 19;
constexpr size_t kSlotsPerLabel = 4;
static_assert(2 * kSlotsPerLabel * kMostLabels < kMostMoves,
              "a full table must reveal too many moves");

bool Insert(Array<LabelSlot>& slots, LabelSlot label) {
  const uint64_t stride = HashAtom(HashAtom(label.hash, 0), 0) | 1;
  for (uint64_t at = label.hash / 2;; at += stride) {
    LabelSlot& slot = slots[at & (slots.size() - 1)];
    if (slot.generation != label.generation) {
      slot = label;
      return true;
    }
    if (slot.hash == label.hash) return false;
  }
}

}  // namespace

bool PlaceLabel(Array<LabelSlot>& slots, LabelSlot label, size_t count, Budget& budget) {
  constexpr size_t kCheapSlots = 2048;  // Up to this size, it is kept sparser.
  if (count > kMostLabels) return false;
  const size_t wanted = std::max(kSlotsPerLabel * count, std::min(32 * count, kCheapSlots));
  if (wanted > slots.size()) {
    const Array<LabelSlot> old =
        std::exchange(slots, Array<LabelSlot>(budget, std::bit_ceil(wanted)));
    for (const LabelSlot& slot : old) {
      if (slot.generation == label.generation) Insert(slots, slot);
    }
  }
  return Insert(slots, label);
}

}  // namespace zermelo::rules
