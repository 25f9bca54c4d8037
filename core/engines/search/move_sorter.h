#pragma once

#include <cstddef>

#include "core/base/array.h"
#include "core/engines/search/ordering.h"
#include "core/game/move_list.h"

namespace zermelo {

// Puts the moves of one position at a time in order.
class MoveSorter {
 public:
  explicit MoveSorter(Budget& budget) : ranked_(budget) {}

  void Clear() { ranked_.Truncate(0); }
  // `move` is its index in the list that Sort will be given.
  void Add(size_t move, size_t replies) { ranked_.push_back({replies, 0, move}); }

  // Appends the moves that were added to `sorted`.
  void Sort(const Ordering& ordering, const MoveList& moves, Array<size_t>& sorted);

 private:
  struct Ranked {
    size_t replies;
    float tie;
    size_t move;
  };

  Array<Ranked> ranked_;
};

}  // namespace zermelo
