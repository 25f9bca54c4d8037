#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "core/engines/census/census.h"
#include "core/engines/census/integer_array.h"
#include "core/engines/graph/edges.h"

namespace zermelo {

// The least and the greatest lead of the first player with which a position can be reached.
struct MarginRange {
  static constexpr int32_t kLimit = 1 << 29;  // On the size of either.

  int32_t lowest = 0;
  int32_t highest = 0;
};

// Counts the game tree, by passing the number of ways to reach each position on to those that it
// leads to. Where moves win points, it passes on the range of margins too.
class WayCounter {
 public:
  using Id = Edges::Id;

  // Position 0 is the root, where the first player leads by `margin`. Unless it `has_margins`, it
  // takes moves to win no points.
  WayCounter(const Integer& margin, bool has_margins, Budget& budget);

  // Takes positions in topological order. They and their targets are below `positions`.
  void Follow(const Edges& edges, Id positions);
  // Saves memory once every position below `id` has been followed.
  void ForgetBefore(Id id);

  // These are for when all have been.

  TreeCounts tree(bool is_scored) const;
  // False if the winner at some ending depends on the way to it. tree() then lacks such games in
  // its counts by winner.
  bool knows_winners() const { return knows_winners_; }
  // For each position. It is empty if they pass the limit.
  Array<MarginRange> TakeRanges() { return std::move(ranges_); }

 private:
  // A position's cells. The lowest margin is negated, so that both ends are only ever raised.
  enum Cell : size_t { kWays, kHighest, kMinusLowest };

  size_t CellsOf(Id id) const { return (id - base_) * stride_; }
  void Prefetch(Id id) const;
  void FollowWithMargins(const Edges& edges, size_t i, const Integer& ways);
  void Arrive(Id id, const Integer& ways, const Integer& lowest, const Integer& highest);
  void CountEnding(const Integer& ways, const Integer& lowest, const Integer& highest);

  Integer root_margin_;
  bool has_margins_;
  size_t stride_;
  Id base_ = 0;
  IntegerArray cells_;
  bool ranges_fit_ = true;
  Array<MarginRange> ranges_;

  Total nodes_;
  Total games_;
  std::array<Total, 3> games_by_sign_;  // Of the final margin, from -1.
  bool knows_winners_ = true;
  Integer first_best_;
  Integer second_best_;
};

}  // namespace zermelo
