#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "core/base/array.h"
#include "core/game/move_list.h"
#include "core/game/solver.h"
#include "core/search/bounds_table.h"
#include "core/search/expander.h"
#include "core/search/scales.h"

namespace zermelo {

struct SearchOptions {
  // Make all of a position's moves at once, to see whether one settles it without a search.
  // Otherwise the first is searched before the rest are made, which suits moves that are dear.
  bool look_ahead = true;
  // Find the exact value of a position that one pass keeps coming back to with different windows.
  // That keeps the work linear in the number of positions.
  bool widen = false;
};

// Fail-soft alpha-beta in the rules' own move order, with a table of bounds. Its stack is on the
// heap.
template <typename Scale>
class AlphaBeta {
 public:
  using Score = typename Scale::Score;

  AlphaBeta(Expander& expander, const SearchOptions& options);

  // What is known of `key` without a search.
  Bounds<Score> Known(PositionView key);

  // Records what the caller has proved by other means.
  void Assume(PositionView key, const Bounds<Score>& bounds) { table_.Tighten(key, bounds); }

  // Returns bounds that are exact, or show that value <= alpha, or that value >= beta.
  // Throws Repetition if the search runs into a cycle. No value that depended on one is ever
  // stored.
  Bounds<Score> Search(PositionView key, const Score& alpha, const Score& beta,
                       Watcher* watcher = nullptr);

 private:
  using Entry = typename BoundsTable<Scale>::Entry;
  static constexpr size_t kNoMore = SIZE_MAX;

  // A position being searched. The moves that it has yet to try are pending_[next..].
  struct Frame {
    Score alpha;
    Score beta;
    Bounds<Score> best;  // Over the moves tried so far.
    size_t entered_by;   // The move in pending_ that leads here.
    size_t first_pending;
    size_t next;
    size_t resume_at = 0;  // The index of the first move that is still to be made, or kNoMore.
  };

  Entry Probe(PositionView key);
  Bounds<Score> Run(Watcher* watcher);
  void Enter(size_t move, Score alpha, Score beta);
  void TryNextMove(Frame& frame);
  void MakeMoves(Frame& frame);
  bool Absorb(Frame& frame, const MoveList& moves, size_t move, const Bounds<Score>& child);
  Bounds<Score> Leave();
  void DropPending(size_t from);
  std::vector<Position> Trail() const;

  Expander& expander_;
  SearchOptions options_;
  BoundsTable<Scale> table_;
  ChargedVector<Frame> frames_;
  MoveList pending_;
  Array<size_t> pending_indices_;  // Of each pending move, among its position's.
  Position probing_;  // Set while the rules are asked about a position that has no frame.
};

extern template class AlphaBeta<DistanceScale>;
extern template class AlphaBeta<PointsScale>;

}  // namespace zermelo
