// Native code's check that the labels of a position differ. It need only be cautious: labels that
// read alike have one hash, and when two hashes are equal, the interpreter decides.
//
// A hash ends by adding the last int, and its low bits choose the slot, so that labels which count
// up fill neighbouring slots. Native code itself takes a slot that is free.

#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

#include "core/base/array.h"
#include "core/rules/limits.h"

namespace zermelo::rules {

inline constexpr uint64_t kLabelSeed = 0x13198a2e03707344;
inline constexpr uint64_t kLabelFactor = 0x9e3779b97f4a7c15;

// Of a label, or of a list or string in one. Otherwise the label may be empty, or too long.
constexpr bool IsUsualSize(size_t size) {
  constexpr size_t kMost = 200;
  static_assert(2 * kMost * kMost < kMostLabelLength);
  return size > 0 && size <= kMost;
}

// As @hash_atom in library/base.ll.
constexpr uint64_t HashAtom(uint64_t hash, uint64_t atom) {
  return std::rotl(hash * kLabelFactor, 32) + atom;
}

struct LabelSlot {
  uint64_t hash;
  uint64_t generation;  // The slot is free unless this is the current one.
};

// Adds the position's label number `count`, and may grow `slots`, whose size is a power of two.
// Returns false if the hash is there already, or the labels are too many to keep.
bool PlaceLabel(Array<LabelSlot>& slots, LabelSlot label, size_t count, Budget& budget);

}  // namespace zermelo::rules
