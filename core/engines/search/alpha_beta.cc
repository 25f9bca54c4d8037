// Fail-soft alpha-beta as a loop over a stack of frames. A position goes through these steps, and
// skips to the last as soon as a move reaches beta.
//
//  1. Enter pushes its frame, and tests for a cycle.
//  2. MakeMoves lists its moves.
//  3. LookAhead probes the table for every child, and then asks the rules whether the game is over
//     at those that the table does not hold. Children that are settled so are never entered.
//  4. TryNextMove enters each of the other children in turn.
//  5. Store tightens the table's bounds, and Leave passes them to the parent with UpdateBounds.
//
// With an Ordering, ordered_moves.h sorts the moves after step 3, or leaves 2 to 4 to a kernel.

#include "core/engines/search/alpha_beta.h"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "core/engines/search/ordered_moves.h"
#include "core/game/fault.h"

namespace zermelo {
namespace {

constexpr size_t kStepsAtOnce = 128;  // Any table allows as many entries to go uncounted.
constexpr uint64_t kPositionsAtOnce = 256;
constexpr uint32_t kSearchesBeforeWidening = 2;

// Smaller searches are not worth telling other threads about.
constexpr uint64_t kLeastMarked = 16;
constexpr size_t kMostCheckedAtOnce = 16;
// Or a line that never ends would outrun the checks, which would never come back to the root.
constexpr size_t kDeepestChecked = 1024;

}  // namespace

template <typename Table>
AlphaBeta<Table>::AlphaBeta(Expander& expander, Table& table)
    : expander_(expander),
      table_(table),
      frames_(expander.budget()),
      moves_(expander.budget()),
      untried_(expander.budget()),
      expanding_(expander.budget()),
      sorter_(expander.budget()) {}

template <typename Table>
void AlphaBeta<Table>::Begin(PositionView key, const Score& alpha, const Score& beta,
                             const SearchOptions& options) {
  options_ = options;
  if (options.ordering) options_.look_ahead = true;
  marked_ = 0;
  asking_.reset();
  root_indices_.clear();
  frames_.clear();
  moves_.Truncate(0);
  untried_.Truncate(0);
  moves_.Add(key, 0, false);
  Enter(0, alpha, beta);
}

template <typename Table>
auto AlphaBeta<Table>::Advance(ProofListener* listener) -> std::optional<Bounds<Score>> {
  is_blocked_ = false;
  if (marks_ != nullptr) {
    if (auto found = CatchUp(); found && Leave(*found, listener)) return found;
  }
  const absl::Cleanup count = [&] { table_.entries().Count(std::exchange(uncounted_, 0)); };
  const uint64_t last_position = positions_ + kPositionsAtOnce;
  for (size_t step = 0; step < kStepsAtOnce && positions_ < last_position && !is_blocked_; ++step) {
    Frame& frame = frames_.back();
    const bool is_cut = frame.best.lower >= frame.beta;
    if (!is_cut && frame.next < untried_.size()) {
      TryNextMove(frame);
    } else if (!is_cut && frame.resume_at != kNoMore) {
      MakeMoves(frame);
    } else if (auto found = Store(frame); found && Leave(*found, listener)) {
      return found;
    }
  }
  return std::nullopt;
}

template <typename Table>
void AlphaBeta<Table>::ShareWith(BusyMarks* marks) {
  marks_ = marks;
  marked_ = 0;
}

template <typename Table>
std::vector<Position> AlphaBeta<Table>::CurrentPath() const {
  std::vector<Position> path;
  path.reserve(frames_.size() + 1);
  for (const Frame& frame : frames_) path.push_back(CopyOf(KeyOf(frame)));
  if (asking_) path.push_back(CopyOf(moves_.target(*asking_)));
  return path;
}

// A search that is caught in a cycle goes round it for ever, so it is enough to compare each
// position with the one at the last depth that is a power of two.
template <typename Table>
void AlphaBeta<Table>::Enter(size_t move, Score alpha, Score beta) {
  const size_t depth = frames_.size();
  frames_.push_back({.alpha = std::move(alpha),
                     .beta = std::move(beta),
                     .best = {Scale::Lowest(), Scale::Lowest()},
                     .entered_by = move,
                     .first_move = moves_.size(),
                     .first_untried = untried_.size(),
                     .next = untried_.size(),
                     .positions_before = positions_++});
  effort_.work += kFrameWork;
  if (depth == 0 || expander_.traits().always_ends) return;
  expander_.NoteSize(moves_.target(move).size());
  if (SameWords(KeyOf(frames_[std::bit_floor(depth - 1)]), moves_.target(move))) {
    throw Repetition(kCycleCarriesPoints, CurrentPath());
  }
}

template <typename Table>
void AlphaBeta<Table>::TryNextMove(Frame& frame) {
  const size_t place = frame.next++;
  const size_t move = untried_[place];
  const PositionView key = moves_.target(move);
  const auto known = table_.Find(key, table_.Prepare(key));
  if (known && UpdateBounds(frame, move, known->bounds)) return;
  const bool is_first = place == frame.first_untried && options_.look_ahead;
  if (marks_ != nullptr && !is_first && place < frame.first_put_off &&
      marks_->Has(PositionTable::Hash(key))) {
    untried_.push_back(move);
    return;
  }
  if (options_.widen && known && known->searches >= kSearchesBeforeWidening) {
    Enter(move, Scale::Lowest(), Scale::Highest());
    return;
  }
  const Integer points = PointsOf(move);
  const bool again = moves_.goes_again(move);
  Score from_alpha = Scale::Down(std::max(frame.alpha, frame.best.lower), points, again);
  Score from_beta = Scale::Down(frame.beta, points, again);
  if (!again) std::swap(from_alpha, from_beta);
  Enter(move, std::move(from_alpha), std::move(from_beta));
}

template <typename Table>
void AlphaBeta<Table>::MakeMoves(Frame& frame) {
  moves_.Truncate(frame.first_move);
  untried_.Truncate(frame.next = frame.first_untried);
  if constexpr (kKeepsCodes) {
    if (options_.ordering && MakeMovesByKernel(frame, *options_.ordering)) return;
  }
  const bool is_crowded = moves_.bytes() > kRoomyBytes;
  const size_t dealt_with = frame.resume_at;
  const bool makes_all = options_.look_ahead || dealt_with > 0 || frame.beta >= Scale::Highest();
  expanding_.Truncate(0);
  expanding_.Append(KeyOf(frame));
  if (makes_all) {
    expander_.AddMoves(expanding_, moves_, dealt_with);
  } else {
    expander_.AddFirstMove(expanding_, moves_);
  }
  const size_t count = moves_.size() - frame.first_move;
  effort_.work += kExpansionWork + (kMoveWork + kProbeWork) * count;
  if (count == 0 && dealt_with == 0) {
    const Score outcome = Scale::OfOutcome(expander_.referee().Stuck(expanding_));
    frame.best = {outcome, outcome};
  }
  if (!LookAhead(frame)) return;
  frame.resume_at = makes_all || count == 0 ? kNoMore : 1;
  if (options_.ordering) {
    SortMoves(frame, *options_.ordering);
  } else if (is_crowded && untried_.size() > frame.first_untried) {
    KeepOneMove(frame, dealt_with);
  }
  frame.first_put_off = untried_.size();
}

// Lists the moves just made that need a search. Returns false if one
// cuts the search off. The table is cheaper to ask than the rules, so it is asked about all first.
template <typename Table>
bool AlphaBeta<Table>::LookAhead(Frame& frame) {
  for (size_t first = frame.first_move; first < moves_.size(); first += kMostProbed) {
    if (!ProbeChildren(frame, first, std::min(moves_.size() - first, kMostProbed))) return false;
  }
  size_t kept = frame.first_untried;
  for (size_t place = kept; place < untried_.size(); ++place) {
    const size_t move = untried_[place] >> 2;
    const bool is_in_table = (untried_[place] & 3) != 0;
    if (const std::optional<Integer> result = is_in_table ? std::nullopt : ResultAfter(move)) {
      UpdateBounds(frame, move, {Scale::OfOutcome(*result), Scale::OfOutcome(*result)});
      if (frame.best.lower >= frame.beta) return false;
    } else {
      untried_[kept++] = move;
    }
  }
  untried_.Truncate(kept);
  return true;
}

// Applies the moves that the table settles, and returns false if one cuts the search off. Adds the
// others to untried_ as  | move | 2 bits that are 0 unless it is in the table |
template <typename Table>
bool AlphaBeta<Table>::ProbeChildren(Frame& frame, size_t first, size_t count)
  requires(!kKeepsCodes)
{
  const auto key_at = [&](size_t i) { return moves_.target(first + i); };
  std::array<uint64_t, kMostProbed> prepared;  // NOLINT(*-member-init): as far as it is used.
  for (size_t i = 0; i < count; ++i) prepared[i] = table_.Prepare(key_at(i));
  for (size_t i = 0, move = first; i < count; ++i, ++move) {
    const auto known = table_.Find(key_at(i), prepared[i]);
    if (!known || !UpdateBounds(frame, move, known->bounds)) {
      untried_.push_back(move << 2 | (known ? 1 : 0));
    } else if (frame.best.lower >= frame.beta) {
      return false;
    }
  }
  return true;
}

// Most of a search is spent here, and what the table says cannot be predicted. So the best of the
// decided moves is found without a branch, and it alone is applied.
template <typename Table>
[[gnu::always_inline]] inline bool AlphaBeta<Table>::ProbeChildren(Frame& frame, size_t first,
                                                                   size_t count)
  requires kKeepsCodes
{
  untried_.MakeRoom(count);
  size_t* const begin = untried_.end();
  size_t* open = begin;
  uint64_t best = 0;  // | rank | i |, where a quick win ranks highest, and a quick loss lowest.
  uint32_t all_open_codes = 0;
  const auto key_at = [&](size_t i) { return moves_.target(first + i); };
  table_.ForEachCode(count, key_at, [&](size_t i, uint32_t code) {
    const size_t move = first + i;
    const uint32_t is_decided = -static_cast<uint32_t>(code >= WinnerTable::kDecided);
    const uint32_t wins = -((code ^ static_cast<uint32_t>(moves_.goes_again(move))) & 1);
    best = std::max(best, uint64_t{(code ^ wins) & is_decided} << 8 | i);
    all_open_codes |= code & ~is_decided;
    *open = move << 2 | (code & 3);
    open += is_decided + 1;
  });
  if (const auto rank = static_cast<uint32_t>(best >> 8); rank != 0) {
    UpdateBounds(frame, first + (best & 255), WinnerTable::Decode(std::min(rank, ~rank)));
    if (frame.best.lower >= frame.beta) return false;
  }
  if (all_open_codes != 0) {
    open = std::remove_if(begin, open, [&](size_t entry) {
      return (entry & 3) != 0 && UpdateBounds(frame, entry >> 2, WinnerTable::Decode(entry & 3));
    });
  }
  untried_.SetSize(open - untried_.begin());
  return frame.best.lower < frame.beta;
}

template <typename Table>
std::optional<Integer> AlphaBeta<Table>::ResultAfter(size_t move) {
  asking_ = move;
  std::optional<Integer> result = expander_.referee().Result(moves_.target(move));
  asking_.reset();
  return result;
}

template <typename Table>
void AlphaBeta<Table>::KeepOneMove(Frame& frame, size_t dealt_with) {
  const size_t kept = untried_[frame.first_untried];
  if (untried_.size() > frame.first_untried + 1) {
    const size_t second = untried_[frame.first_untried + 1];
    frame.resume_at = dealt_with + second - frame.first_move;
  }
  const Position target = CopyOf(moves_.target(kept));
  const Integer points = PointsOf(kept);
  const bool again = moves_.goes_again(kept);
  moves_.Truncate(frame.first_move);
  moves_.Add(target, points, again);
  untried_.Truncate(frame.first_untried);
  untried_.push_back(frame.first_move);
}

// If what is known of the move's target is all that the frame needs, takes it and returns true.
template <typename Table>
[[gnu::always_inline]] inline bool AlphaBeta<Table>::UpdateBounds(Frame& frame, size_t move,
                                                                  const Bounds<Score>& child) {
  const Integer points = PointsOf(move);
  const bool again = moves_.goes_again(move);
  Bounds<Score> worth = {Scale::Up(again ? child.lower : child.upper, points, again),
                         Scale::Up(again ? child.upper : child.lower, points, again)};
  if (!worth.Settle(std::max(frame.alpha, frame.best.lower), frame.beta)) return false;
  if (worth.lower > frame.best.lower) frame.best.lower = std::move(worth.lower);
  if (worth.upper > frame.best.upper) frame.best.upper = std::move(worth.upper);
  return true;
}

template <typename Table>
auto AlphaBeta<Table>::Store(const Frame& frame) -> std::optional<Bounds<Score>> {
  Bounds<Score> found = frame.best;
  if (frame.next < untried_.size() || frame.resume_at != kNoMore) found.upper = Scale::Highest();
  const auto work = static_cast<int>(std::bit_width(positions_ - frame.positions_before));
  is_blocked_ = !table_.Tighten(KeyOf(frame), found, work, uncounted_);
  if (is_blocked_) return std::nullopt;
  if (found.lower < frame.beta) ++effort_.failures;
  return found;
}

// Hands what was found of the top position to the one before it. Returns whether that was the root.
template <typename Table>
bool AlphaBeta<Table>::Leave(const Bounds<Score>& found, ProofListener* listener) {
  const size_t move = frames_.back().entered_by;
  Pop();
  if (frames_.empty()) return true;
  UpdateBounds(frames_.back(), move, found);
  if constexpr (!Scale::kScored) {
    if (frames_.size() == 1 && listener != nullptr && options_.look_ahead &&
        (moves_.goes_again(move) ? found.upper < 0 : found.lower > 0)) {
      const size_t place = move - frames_[0].first_move;
      listener->OnLosingMove(root_indices_.empty() ? place : root_indices_[place]);
    }
  }
  return false;
}

template <typename Table>
void AlphaBeta<Table>::Pop() {
  const Frame& frame = frames_.back();
  if (marked_ == frames_.size()) {
    marks_->Clear(PositionTable::Hash(KeyOf(frame)));
    --marked_;
  }
  moves_.Truncate(frame.first_move);
  untried_.Truncate(frame.first_untried);
  frames_.pop_back();
}

template <typename Table>
void AlphaBeta<Table>::MarkBusy(uint64_t least_positions) {
  while (marked_ < frames_.size() &&
         positions_ - frames_[marked_].positions_before >= least_positions) {
    marks_->Set(PositionTable::Hash(KeyOf(frames_[marked_++])));
  }
}

// Marks the positions that have proved long. If another thread has settled one of them, goes back
// to it, and gives its bounds.
template <typename Table>
auto AlphaBeta<Table>::CatchUp() -> std::optional<Bounds<Score>> {
  MarkBusy(kLeastMarked);
  for (size_t left = std::min(marked_, kMostCheckedAtOnce); left > 0; --left) {
    checked_ = checked_ + 1 < std::min(marked_, kDeepestChecked) ? checked_ + 1 : 0;
    const Frame& frame = frames_[checked_];
    const auto known = table_.Find(KeyOf(frame), table_.Prepare(KeyOf(frame)));
    if (!known || !known->bounds.Settle(frame.alpha, frame.beta)) continue;
    while (frames_.size() > checked_ + 1) Pop();
    return known->bounds;
  }
  return std::nullopt;
}

template class AlphaBeta<WinnerTable>;
template class AlphaBeta<BoundsTable<DistanceScale>>;
template class AlphaBeta<BoundsTable<SmallPointsScale>>;
template class AlphaBeta<BoundsTable<PointsScale>>;

}  // namespace zermelo
