#pragma once

#include <cstdint>
#include <vector>

#include "core/game/position.h"

namespace zermelo {

// A game of heaps in which the last move wins, known well enough to prove its periods. A position,
// or in a sum a part, is one word: | tokens | turn |
struct HeapRules {
  // A digit of an octal code.
  struct Take {
    int64_t tokens;
    bool may_leave_none = false;
    bool may_leave_one = false;
    bool may_leave_two = false;
  };

  // Some moves in a row. Move i leaves a heap of `first + i` tokens, if that is not 0, and one with
  // the rest of what is not taken.
  struct Run {
    int64_t taken;
    int64_t first;
    int64_t count;
  };

  static int64_t TokensOf(PositionView part) { return static_cast<int64_t>(part[0] >> 1); }

  // The moves of a heap, in the rules' order.
  std::vector<Run> RunsOf(int64_t tokens) const;
  int64_t most_taken() const;
  bool splits() const;

  std::vector<Take> takes;  // In the rules' order.
  int64_t end = 0;          // Every heap has fewer tokens.
  bool is_row = false;      // Tokens may be taken at any place, so each split is two moves.
  // Two heaps that are left may not be equal. No theorem covers that.
  bool splits_unequally = false;
};

}  // namespace zermelo
