#include "core/engines/census/way_counter.h"

#include <algorithm>

namespace zermelo {

WayCounter::WayCounter(const Integer& margin, bool has_margins, Budget& budget)
    : root_margin_(margin),
      has_margins_(has_margins),
      stride_(has_margins ? 3 : 1),
      cells_(budget),
      ranges_(budget) {
  cells_.GrowTo(stride_);
  has_margins ? Arrive(0, 1, margin, margin) : cells_.Add(kWays, 1);
}

inline void WayCounter::Prefetch(Id id) const {
  cells_.Prefetch(CellsOf(id));
  if (has_margins_) cells_.Prefetch(CellsOf(id) + kMinusLowest);
}

void WayCounter::Follow(const Edges& edges, Id positions) {
  cells_.GrowTo(CellsOf(positions));
  if (has_margins_ && ranges_fit_) SizeScratch(ranges_, positions);
  for (size_t i = 0; i < edges.size(); ++i) Prefetch(edges.ids[i]);
  for (const Id target : edges.targets) Prefetch(target);
  for (size_t i = 0; i < edges.size(); ++i) {
    const Integer ways = cells_.Take(CellsOf(edges.ids[i]) + kWays);
    nodes_.Add(ways);
    if (has_margins_) {
      FollowWithMargins(edges, i, ways);
    } else if (edges.is_ending(i)) {
      const Integer margin = root_margin_ + edges.Lead(i, edges.outcomes[i]);
      CountEnding(ways, margin, margin);
    } else {
      for (const size_t move : edges.moves(i)) cells_.Add(CellsOf(edges.targets[move]), ways);
    }
  }
}

void WayCounter::FollowWithMargins(const Edges& edges, size_t i, const Integer& ways) {
  const Id id = edges.ids[i];
  const Integer lowest = -cells_.Take(CellsOf(id) + kMinusLowest);
  const Integer highest = cells_.Take(CellsOf(id) + kHighest);
  if (lowest < -MarginRange::kLimit || highest > MarginRange::kLimit) {
    if (std::exchange(ranges_fit_, false)) ranges_ = Array<MarginRange>(ranges_.budget());
  } else if (ranges_fit_) {
    ranges_[id] = {static_cast<int32_t>(lowest.small()), static_cast<int32_t>(highest.small())};
  }
  for (const size_t move : edges.moves(i)) {
    const Integer lead = edges.Lead(i, edges.points[move]);
    Arrive(edges.targets[move], ways, lowest + lead, highest + lead);
  }
  if (!edges.is_ending(i)) return;
  const Integer lead = edges.Lead(i, edges.outcomes[i]);
  CountEnding(ways, lowest + lead, highest + lead);
}

inline void WayCounter::Arrive(Id id, const Integer& ways, const Integer& lowest,
                               const Integer& highest) {
  const size_t cells = CellsOf(id);
  if (cells_.is_zero(cells + kWays)) {
    cells_.Add(cells + kHighest, highest);
    cells_.Add(cells + kMinusLowest, -lowest);
  } else {
    cells_.RaiseTo(cells + kHighest, highest);
    cells_.RaiseTo(cells + kMinusLowest, -lowest);
  }
  cells_.Add(cells + kWays, ways);
}

void WayCounter::CountEnding(const Integer& ways, const Integer& lowest, const Integer& highest) {
  games_.Add(ways);
  first_best_ = std::max(first_best_, highest);
  second_best_ = std::max(second_best_, -lowest);
  if (lowest.sign() == highest.sign()) {
    games_by_sign_.at(lowest.sign() + 1).Add(ways);
  } else {
    knows_winners_ = false;
  }
}

void WayCounter::ForgetBefore(Id id) {
  cells_.DropFront(CellsOf(id));
  base_ = id;
}

TreeCounts WayCounter::tree(bool is_scored) const {
  TreeCounts tree = {.nodes = nodes_.value(),
                     .games = games_.value(),
                     .first_wins = games_by_sign_[2].value(),
                     .second_wins = games_by_sign_[0].value(),
                     .draws = games_by_sign_[1].value()};
  if (is_scored) {
    tree.first_best = first_best_;
    tree.second_best = second_best_;
  }
  return tree;
}

}  // namespace zermelo
