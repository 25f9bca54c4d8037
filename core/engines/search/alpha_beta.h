#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <type_traits>
#include <vector>

#include "core/base/array.h"
#include "core/engines/graph/expander.h"
#include "core/engines/search/busy_marks.h"
#include "core/engines/search/move_sorter.h"
#include "core/engines/search/prover.h"
#include "core/game/move_list.h"
#include "core/game/solver.h"
#include "core/tables/bounds_table.h"
#include "core/tables/winner_table.h"

namespace zermelo {

struct SearchOptions {
  // Make all of a position's moves at once, to see whether one settles it without a search.
  // Otherwise the first is searched before the rest are made, which suits moves that are dear.
  bool look_ahead = true;
  // Find the exact value of a position that one pass keeps coming back to with different windows.
  // That keeps the work linear in the number of positions.
  bool widen = false;
  // Without one, moves are tried in the rules' order. With one it always looks ahead, and a search
  // for who wins may ask only whether the mover wins, or only whether the mover loses.
  std::optional<Ordering> ordering;
};

// Counts that do not depend on the clock, or on whether the rules are compiled.
struct SearchEffort {
  uint64_t work = 0;      // A move is kMoveWork.
  uint64_t failures = 0;  // Positions at which no move reached beta.
};

// One thread's fail-soft alpha-beta, which runs a few steps at a time. Its stack is on the heap.
//
// Threads that share a table all search from the root. Each leaves until last a move that another
// is busy with, unless it is the first, and gives up a position once the table has settled it.
template <typename Table>
class AlphaBeta {
 public:
  using Scale = Table::Scale;
  using Score = Table::Score;

  static constexpr uint64_t kMoveWork = 2;

  AlphaBeta(Expander& expander, Table& table);

  // Referee::Result must give nothing for `key`.
  void Begin(PositionView key, const Score& alpha, const Score& beta, const SearchOptions& options);

  // At the end, gives bounds that are exact, or show that value <= alpha, or that value >= beta.
  // Throws Repetition if it runs into a cycle; no value that depended on one is ever stored.
  std::optional<Bounds<Score>> Advance(ProofListener* listener = nullptr);

  // If it cannot advance until the table has made room: the key that it has to store.
  std::optional<PositionView> blocked_by() const {
    return is_blocked_ ? std::optional(KeyOf(frames_.back())) : std::nullopt;
  }

  // Null while it searches alone.
  void ShareWith(BusyMarks* marks);

  uint64_t positions() const { return positions_; }
  const SearchEffort& effort() const { return effort_; }
  size_t depth() const { return frames_.size(); }
  PositionView last_key() const { return KeyOf(frames_.back()); }
  // Whether its moves take more memory than it should. Only the rules' order can do with less.
  bool has_too_many_moves() const { return options_.ordering && moves_.bytes() > kRoomyBytes; }
  // The way to where it is, or to where the rules failed.
  std::vector<Position> CurrentPath() const;

 private:
  static constexpr size_t kNoMore = SIZE_MAX;
  // A game both deep and wide would fill memory with moves to try. Past this size a position keeps
  // one at a time, and makes its moves again for the next.
  static constexpr size_t kRoomyBytes = size_t{8} << 20;
  static constexpr uint64_t kExpansionWork = 4;
  static constexpr uint64_t kProbeWork = 3;
  static constexpr uint64_t kStoreWork = 8;
  static constexpr uint64_t kFrameWork = 12;
  static constexpr bool kKeepsCodes = std::is_same_v<Table, WinnerTable>;
  static constexpr size_t kMostProbed = WinnerTable::kMostAtOnce;

  // A position being searched. The moves that it has yet to try are those in untried_[next..].
  struct Frame {
    Score alpha;
    Score beta;
    Bounds<Score> best;  // Over the moves tried so far.
    size_t entered_by;   // The move in moves_ that leads here.
    size_t first_move;
    size_t first_untried;
    size_t next;
    size_t first_put_off = 0;  // In untried_.
    size_t resume_at = 0;      // How many moves have been dealt with, or kNoMore if all have.
    uint64_t positions_before;
  };

  PositionView KeyOf(const Frame& frame) const { return moves_.target(frame.entered_by); }
  Integer PointsOf(size_t move) const { return Scale::kScored ? moves_.points(move) : Integer(); }

  void Enter(size_t move, Score alpha, Score beta);
  void TryNextMove(Frame& frame);
  void MakeMoves(Frame& frame);
  bool MakeMovesByKernel(Frame& frame, const Ordering& ordering)
    requires kKeepsCodes;
  void SortMoves(const Frame& frame, const Ordering& ordering);
  bool LookAhead(Frame& frame);
  bool ProbeChildren(Frame& frame, size_t first, size_t count)
    requires(!kKeepsCodes);
  bool ProbeChildren(Frame& frame, size_t first, size_t count)
    requires kKeepsCodes;
  std::optional<Integer> ResultAfter(size_t move);
  void KeepOneMove(Frame& frame, size_t dealt_with);
  bool UpdateBounds(Frame& frame, size_t move, const Bounds<Score>& child);
  std::optional<Bounds<Score>> Store(const Frame& frame);
  bool Leave(const Bounds<Score>& found, ProofListener* listener);
  void Pop();
  void MarkBusy(uint64_t least_positions);
  std::optional<Bounds<Score>> CatchUp();

  Expander& expander_;
  Table& table_;
  SearchOptions options_;
  ChargedVector<Frame> frames_;
  MoveList moves_;
  Array<size_t> untried_;
  Array<uint64_t> expanding_;     // A copy, since adding to moves_ may move the original.
  std::optional<size_t> asking_;  // The move whose target the rules are being asked about.
  MoveSorter sorter_;
  std::unique_ptr<Prover> prover_;
  std::vector<size_t>
      root_indices_;  // Of its moves in moves_, if they are not in the rules' order.
  uint64_t positions_ = 0;
  SearchEffort effort_;
  size_t uncounted_ = 0;  // Entries that it has made in the table.
  bool is_blocked_ = false;

  BusyMarks* marks_ = nullptr;
  size_t marked_ = 0;   // That many frames, from the root.
  size_t checked_ = 0;  // The next of those to look up.
};

extern template class AlphaBeta<WinnerTable>;
extern template class AlphaBeta<BoundsTable<DistanceScale>>;
extern template class AlphaBeta<BoundsTable<SmallPointsScale>>;
extern template class AlphaBeta<BoundsTable<PointsScale>>;

}  // namespace zermelo
