#pragma once

#include <cstddef>
#include <cstdint>
#include <ranges>

#include "core/base/array.h"
#include "core/base/word_index.h"
#include "core/engines/minimax/value_scale.h"

namespace zermelo {

// A finite game, or a part of one, as plain arrays. A vertex with no moves is a leaf.
struct GameGraph {
  using Id = WordIndex::Id;

  explicit GameGraph(Budget& budget)
      : turns(budget), starts(budget, 1), targets(budget), leads(budget) {}

  // Adds the next vertex, whose moves are those added since the last.
  void EndVertex(int turn) {
    turns.push_back(static_cast<uint8_t>(turn));
    starts.push_back(targets.size());
  }

  Id size() const { return static_cast<Id>(turns.size()); }
  bool is_leaf(Id vertex) const { return starts[vertex] == starts[vertex + 1]; }
  // Places in `targets` and `leads`.
  auto moves(Id vertex) const { return std::views::iota(starts[vertex], starts[vertex + 1]); }
  Budget& budget() const { return turns.budget(); }

  Array<uint8_t> turns;
  Array<size_t> starts;
  Array<Id> targets;
  Array<Worth> leads;  // Only in a scored game: what each move adds to the first player's lead.
};

}  // namespace zermelo
