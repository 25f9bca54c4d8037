// Native code's check that the labels of a position differ. It need only be cautious: labels that
// read alike have one hash, and when two hashes are equal, the interpreter decides.
//
// A hash ends by adding the last int, and its low bits choose the slot, so that labels which count
// up fill neighbouring slots.

#pragma once

#include <bit>

#include "core/rules/limits.h"
#include "core/rules/native/hot/context.h"

namespace zermelo::rules {

inline constexpr int64_t kLabelSeed = 0x13198a2e03707344;

// Of a label, or of a list or string in one. Otherwise the label may be empty, or too long.
constexpr bool IsUsualSize(size_t size) {
  constexpr size_t kMost = 200;
  static_assert(2 * kMost * kMost < kMostLabelLength);
  return size > 0 && size <= kMost;
}

constexpr int64_t HashAtom(int64_t hash, int64_t atom) {
  return static_cast<int64_t>(std::rotl(static_cast<uint64_t>(hash) * 0x9e3779b97f4a7c15, 32) +
                              atom);
}

// `piece` is not an immediate.
ZERMELO_ONLY_READS int64_t HashObject(int64_t hash, Word piece);
// For a label whose first slot is taken. Bails out if its hash is there already.
[[gnu::cold]] ZERMELO_WRITES_ARGUMENTS void AddCollidingLabel(HotContext& context, uint64_t hash,
                                                              size_t count);

inline int64_t HashPiece(int64_t hash, Word piece) {
  return IsImmediate(piece) ? HashAtom(hash, static_cast<int64_t>(piece)) : HashObject(hash, piece);
}

// Adds the position's label number `count`.
inline void AddLabel(HotContext& context, int64_t hash, int64_t count) {
  LabelSlot& slot = context.label_slots[static_cast<uint64_t>(hash) / 2 & context.label_mask];
  if (slot.generation == context.generation) [[unlikely]] {
    AddCollidingLabel(context, hash, count);
    return;
  }
  slot.hash = hash;
  slot.generation = context.generation;
}

// For rules whose labels are all ints. Those from 0 to 63 need only a bit each, in `seen`.
inline void AddIntLabel(HotContext& context, uint64_t* seen, Word label, int64_t count) {
  if ((label & ~Small(63)) != 0) {
    AddLabel(context, HashPiece(kLabelSeed, label), count);
    return;
  }
  const uint64_t bit = uint64_t{1} << label / 2;
  BailUnless((*seen & bit) == 0);
  *seen |= bit;
}

}  // namespace zermelo::rules
