#pragma once

#include <cstdint>
#include <vector>

#include "absl/functional/function_ref.h"
#include "core/base/array.h"
#include "core/base/word_index.h"
#include "core/engines/graph/bulk_expander.h"
#include "core/engines/tuning.h"
#include "core/game/game.h"

namespace zermelo {

// The positions that can be reached from a root, numbered in the order in which they are met. No
// edges are stored: whoever needs them expands the position again. Not thread-safe.
class StateSpace {
 public:
  using Id = WordIndex::Id;
  using IdAt = absl::FunctionRef<Id(size_t place)>;
  using Take = absl::FunctionRef<void(const Expansions&)>;
  static constexpr Id kRoot = 0;

  StateSpace(const Game& game, PositionView root, Budget& budget, const SearchTuning& tuning);

  // Expands a list of positions and gives them to `take` in order, with any new targets numbered.
  // `take` must not use this object.
  void Explore(size_t count, IdAt id_at, Take take);
  // The same for positions that have been explored, with `take` called from many threads at once.
  void Revisit(size_t count, IdAt id_at, Take take);

  struct Survey {
    uint64_t endings = 0;
    bool cyclic = false;
    // Unless cyclic: every position, in levels whose moves lead only to later levels.
    Array<Id> order;
    Array<uint64_t> level_sizes;
  };
  // Numbers all the positions that are left, and sorts them.
  // Throws Repetition for a cycle in a scored game.
  Survey Complete();

  Id size() const { return index_.size(); }
  PositionView operator[](Id id) const { return index_[id]; }
  Expander& expander() { return expander_; }

 private:
  std::vector<Position> PathTo(Id id);
  std::vector<Position> PathIntoCycle(const Array<uint32_t>& entering);

  Expander expander_;
  BulkExpander bulk_;
  WordIndex index_;
};

}  // namespace zermelo
