#include "core/search/alpha_beta.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "core/game/fault.h"

namespace zermelo {
namespace {

constexpr int kSearchesBeforeWidening = 2;

// A game both deep and wide would fill memory with moves to try. Past this size a position keeps
// one at a time, and makes its moves again for the next.
constexpr size_t kRoomyPendingBytes = size_t{16} << 20;

}  // namespace

template <typename Scale>
AlphaBeta<Scale>::AlphaBeta(Expander& expander, const SearchOptions& options)
    : expander_(expander),
      options_(options),
      table_(expander.traits().position_words, expander.budget()),
      frames_(expander.budget()),
      pending_(expander.budget()),
      pending_indices_(expander.budget()) {}

template <typename Scale>
auto AlphaBeta<Scale>::Known(PositionView key) -> Bounds<Score> {
  return Traced([&] { return Probe(key).bounds; }, [&] { return std::vector{CopyOf(key)}; });
}

template <typename Scale>
auto AlphaBeta<Scale>::Search(PositionView key, const Score& alpha, const Score& beta,
                              Watcher* watcher) -> Bounds<Score> {
  const Bounds<Score> known = Known(key);
  if (known.lower == known.upper || known.lower >= beta || known.upper <= alpha) return known;
  table_.NextPass();
  frames_.clear();
  probing_.clear();
  DropPending(0);
  pending_.Add(key, 0, false);
  pending_indices_.push_back(0);
  Enter(0, alpha, beta);
  const Bounds<Score> found = Traced([&] { return Run(watcher); }, [&] { return Trail(); });
  expander_.ReportVisits();
  return {std::max(known.lower, found.lower), std::min(known.upper, found.upper)};
}

template <typename Scale>
auto AlphaBeta<Scale>::Probe(PositionView key) -> Entry {
  if (std::optional<Entry> entry = table_.Find(key)) return *std::move(entry);
  try {
    const std::optional<Integer> result = expander_.referee().Result(key);
    if (result) return {{Scale::OfOutcome(*result), Scale::OfOutcome(*result)}};
  } catch (const Error&) {
    probing_ = CopyOf(key);
    throw;
  }
  return {{Scale::Lowest(), Scale::Highest()}};
}

template <typename Scale>
auto AlphaBeta<Scale>::Run(Watcher* watcher) -> Bounds<Score> {
  while (true) {
    Frame& frame = frames_.back();
    const bool is_cut = frame.best.lower >= frame.beta;
    if (!is_cut && frame.next < pending_.size()) {
      TryNextMove(frame);
    } else if (!is_cut && frame.resume_at != kNoMore) {
      MakeMoves(frame);
    } else {
      const size_t move = frame.entered_by;
      Bounds<Score> found = Leave();
      if (frames_.empty()) return found;
      Absorb(frames_.back(), pending_, move, found);
      if constexpr (!Scale::kScored) {
        const bool loses = pending_.goes_again(move) ? found.upper < 0 : found.lower > 0;
        if (frames_.size() == 1 && loses && watcher != nullptr) {
          watcher->OnLosingMove(pending_indices_[move]);
        }
      }
    }
  }
}

// A search that is caught in a cycle goes round it for ever, so it is enough to compare each
// position with the one at the last depth that is a power of two.
template <typename Scale>
void AlphaBeta<Scale>::Enter(size_t move, Score alpha, Score beta) {
  const size_t depth = frames_.size();
  frames_.push_back({.alpha = std::move(alpha),
                     .beta = std::move(beta),
                     .best = {Scale::Lowest(), Scale::Lowest()},
                     .entered_by = move,
                     .first_pending = pending_.size(),
                     .next = pending_.size()});
  if (depth == 0 || expander_.traits().always_ends) return;
  const size_t earlier = frames_[std::bit_floor(depth - 1)].entered_by;
  if (std::ranges::equal(pending_.target(earlier), pending_.target(move))) {
    throw Repetition(kScoredGameRepeats, Trail());
  }
}

template <typename Scale>
void AlphaBeta<Scale>::TryNextMove(Frame& frame) {
  const size_t move = frame.next++;
  const Entry child = Probe(pending_.target(move));
  if (Absorb(frame, pending_, move, child.bounds)) return;
  if (options_.widen && child.searches >= kSearchesBeforeWidening) {
    return Enter(move, Scale::Lowest(), Scale::Highest());
  }
  const Integer points = pending_.points(move);
  const bool again = pending_.goes_again(move);
  Score from_alpha = Scale::Down(std::max(frame.alpha, frame.best.lower), points, again);
  Score from_beta = Scale::Down(frame.beta, points, again);
  if (!again) std::swap(from_alpha, from_beta);
  Enter(move, std::move(from_alpha), std::move(from_beta));
}

template <typename Scale>
void AlphaBeta<Scale>::MakeMoves(Frame& frame) {
  DropPending(frame.first_pending);
  frame.next = frame.first_pending;
  const size_t first = frame.resume_at;
  const size_t most = options_.look_ahead || first > 0 ? kNoMore : 1;
  const MoveList& moves = expander_.Moves(pending_.target(frame.entered_by), first, most);
  frame.resume_at = moves.size() == most ? first + most : kNoMore;
  if (first == 0 && moves.empty()) {
    const Integer outcome = expander_.referee().Stuck(pending_.target(frame.entered_by));
    frame.best = {Scale::OfOutcome(outcome), Scale::OfOutcome(outcome)};
  }

  for (size_t i = 0; i < moves.size(); ++i) table_.Prefetch(moves.target(i));
  for (size_t i = 0; i < moves.size(); ++i) {
    if (Absorb(frame, moves, i, Probe(moves.target(i)).bounds)) {
      if (frame.best.lower < frame.beta) continue;
      frame.resume_at = first;  // Some moves were not tried.
      return;
    }
    if (pending_.size() > frame.first_pending && pending_.bytes() > kRoomyPendingBytes) {
      frame.resume_at = std::min(frame.resume_at, first + i);
    } else {
      pending_.Add(moves.target(i), moves.points(i), moves.goes_again(i));
      pending_indices_.push_back(first + i);
    }
  }
}

// If what is known of the move's target is all that the frame needs, takes it and returns true.
template <typename Scale>
bool AlphaBeta<Scale>::Absorb(Frame& frame, const MoveList& moves, size_t move,
                              const Bounds<Score>& child) {
  const Integer points = moves.points(move);
  const bool again = moves.goes_again(move);
  Score lower = Scale::Up(again ? child.lower : child.upper, points, again);
  Score upper = Scale::Up(again ? child.upper : child.lower, points, again);
  if (lower != upper && lower < frame.beta && upper > std::max(frame.alpha, frame.best.lower)) {
    return false;
  }
  if (lower > frame.best.lower) frame.best.lower = std::move(lower);
  if (upper > frame.best.upper) frame.best.upper = std::move(upper);
  return true;
}

template <typename Scale>
auto AlphaBeta<Scale>::Leave() -> Bounds<Score> {
  Frame& frame = frames_.back();
  Bounds<Score> found = std::move(frame.best);
  if (frame.next < pending_.size() || frame.resume_at != kNoMore) found.upper = Scale::Highest();
  table_.Tighten(pending_.target(frame.entered_by), found);
  DropPending(frame.first_pending);
  frames_.pop_back();
  return found;
}

template <typename Scale>
void AlphaBeta<Scale>::DropPending(size_t from) {
  pending_.Truncate(from);
  pending_indices_.Truncate(from);
}

template <typename Scale>
std::vector<Position> AlphaBeta<Scale>::Trail() const {
  std::vector<Position> trail;
  trail.reserve(frames_.size() + 1);
  for (const Frame& frame : frames_) trail.push_back(CopyOf(pending_.target(frame.entered_by)));
  if (!probing_.empty()) trail.push_back(probing_);
  return trail;
}

template class AlphaBeta<DistanceScale>;
template class AlphaBeta<PointsScale>;

}  // namespace zermelo
