// The rare cases of hot/labels.h.

#include <algorithm>
#include <utility>

#include "core/rules/native/context.h"
#include "core/rules/native/hot/labels.h"
#include "core/rules/runtime/labels.h"

namespace zermelo::rules {
namespace {

constexpr size_t kMostLabels = size_t{1} << 19;
constexpr size_t kSlotsPerLabel = 4;
static_assert(2 * kSlotsPerLabel * kMostLabels < kMostMoves,
              "a full table must reveal too many moves");

// Returns false if the hash is there already. The size of `slots` is a power of two.
bool Insert(Array<LabelSlot>& slots, LabelSlot label) {
  const uint64_t stride = HashAtom(HashAtom(static_cast<int64_t>(label.hash), 0), 0) | 1;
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

int64_t HashObject(int64_t hash, Word piece) {
  BailUnless(IsObject(piece) && IsUsualSize(ObjectOf(piece).size));
  const Object& object = ObjectOf(piece);
  if (object.kind == Object::Kind::kList || object.kind == Object::Kind::kTuple) {
    for (const Word item : object.span()) hash = HashPiece(hash, item);
  } else {
    ForEachAtom(piece, [&](uint64_t atom) { hash = HashAtom(hash, static_cast<int64_t>(atom)); });
  }
  return hash;
}

void AddCollidingLabel(HotContext& context, uint64_t hash, size_t count) {
  constexpr size_t kCheapSlots = 2048;  // Up to this size, it is kept sparser.
  BailUnless(count <= kMostLabels);
  Array<LabelSlot>& slots = static_cast<NativeContext&>(context).labels;
  const size_t wanted = std::max(kSlotsPerLabel * count, std::min(32 * count, kCheapSlots));
  if (wanted > slots.size()) {
    const Array<LabelSlot> old =
        std::exchange(slots, Array<LabelSlot>(context.budget, std::bit_ceil(wanted)));
    context.label_slots = slots.begin();
    context.label_mask = slots.size() - 1;
    for (const LabelSlot& slot : old) {
      if (slot.generation == context.generation) Insert(slots, slot);
    }
  }
  BailUnless(Insert(slots, {hash, context.generation}));
}

}  // namespace zermelo::rules
