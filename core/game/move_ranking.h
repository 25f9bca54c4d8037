// What the engine that fills a table asks of the rules. It is here because both must see it, and it
// is no part of a game's interface: a Referee that is not also a MoveRanker has its moves visited.
// This header includes nothing heavy.

#pragma once

#include <cstdint>

namespace zermelo {

// Ranks moves by a table with a byte for each position of one word. Other threads may be writing
// it.
struct MoveRanking {
  // Of the move to `target` by the player with this turn.
  uint32_t RankOf(uint64_t turn, uint64_t target) const {
#ifdef ZERMELO_BITCODE
    const uint8_t mark = marks[target >> shift];  // LLVM would move no code past an atomic load.
#else
    const uint8_t mark = __atomic_load_n(marks + (target >> shift), __ATOMIC_RELAXED);
#endif
    return ranks[mark + ((target & 1) == turn ? 256 : 0)];
  }

  const uint8_t* marks = nullptr;  // A position's is at its word >> shift.
  uint64_t shift = 0;
  const uint16_t* ranks = nullptr;  // For each mark, and for each with the same mover. None is 0.
  uint32_t enough = 0;              // No move is wanted after one of this rank or more.
};

class MoveRanker {
 public:
  virtual ~MoveRanker() = default;

  // Sets `best` to the highest rank among the moves that are wanted, or 0 if there is no move.
  // Returns false if it cannot, and the moves must be visited.
  virtual bool RankMoves(uint64_t position, const MoveRanking& ranking, uint32_t& best) = 0;
};

}  // namespace zermelo
