#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "core/base/array.h"
#include "core/base/word_index.h"
#include "core/game/game.h"
#include "core/search/expander.h"

namespace zermelo {

// The positions that can be reached from a root, numbered in the order in which they are met. No
// edges are stored: whoever needs them expands the position again. Not thread-safe.
class StateSpace {
 public:
  using Id = WordIndex::Id;
  static constexpr Id kRoot = 0;

  StateSpace(const Game& game, PositionView root, Budget& budget);

  // The outcome if the game is over at `id`. Otherwise moves() and targets() describe its moves,
  // and any new positions among them have been numbered.
  std::optional<Integer> Expand(Id id);
  const MoveList& moves() const { return expander_.moves(); }
  std::span<const Id> targets() const { return targets_; }

  struct Survey {
    uint64_t endings = 0;
    bool cyclic = false;
    Array<Id> order;  // Unless cyclic: every position, each before all that it leads to.
  };
  // Numbers all the positions that are left, and sorts them.
  // Throws Repetition for a cycle in a scored game.
  Survey Complete();

  Id size() const { return index_.size(); }
  PositionView operator[](Id id) const { return index_[id]; }
  Expander& expander() { return expander_; }

 private:
  std::vector<Position> TrailTo(Id id);
  std::vector<Position> TrailIntoCycle(const Array<uint32_t>& entering);

  Expander expander_;
  WordIndex index_;
  Array<Id> targets_;
};

}  // namespace zermelo
