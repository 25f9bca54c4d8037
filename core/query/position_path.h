#pragma once

#include <cstddef>
#include <cstdint>

#include "core/base/array.h"
#include "core/game/move_list.h"

namespace zermelo {

// The positions of a game so far, each with the points of the move that led to it.
//
// A move changes little of a large position, such as a sum of thousands of parts. So most of those
// are kept as patches: the first word, and what replaces one run of the position before.
class PositionPath {
 public:
  explicit PositionPath(Budget& budget) : entries_(budget), patches_(budget) {}

  // `position` must lie outside this path.
  void Add(PositionView position, const Integer& points);
  // `size` is at most the present one.
  void Truncate(size_t size);

  size_t size() const { return entries_.size(); }
  // Valid until the path changes.
  PositionView back() const {
    return patches_[size() - 1].chain == 0 ? entries_.target(size() - 1) : PositionView(back_);
  }
  Position At(size_t ply) const;
  int turn(size_t ply) const { return TurnOf(entries_.target(ply)); }
  Integer points(size_t ply) const { return entries_.points(ply); }

 private:
  struct Patch {
    uint32_t chain = 0;  // Plies since a position that is kept whole.
    uint32_t start = 0;  // Of the run that is replaced.
    uint32_t end = 0;
  };

  MoveList entries_;
  Array<Patch> patches_;
  Position back_;  // If the last entry is a patch.
};

}  // namespace zermelo
