#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "absl/functional/function_ref.h"
#include "core/base/array.h"
#include "core/base/word_index.h"
#include "core/engines/census/census.h"
#include "core/engines/census/edge_store.h"
#include "core/engines/graph/bulk_expander.h"
#include "core/game/game.h"

namespace zermelo {

// Every position, in levels whose moves lead only to later levels.
struct TopologicalOrder {
  explicit TopologicalOrder(Budget& budget) : ids(budget), level_sizes(budget) {}

  IdList Slice(size_t first, size_t count) const {
    return {first, count, is_layered ? nullptr : ids.begin()};
  }

  bool is_layered = true;    // Then moves lead only to the next level, and `ids` would count up.
  Array<WordIndex::Id> ids;  // Otherwise.
  Array<uint64_t> level_sizes;
};

// The positions that can be reached from a root, numbered in the order in which they are met. Their
// moves are stored while they fit, and are otherwise made again when needed. Not thread-safe.
class StateSpace {
 public:
  using Id = WordIndex::Id;
  using Take = absl::FunctionRef<void(const Edges&)>;
  static constexpr Id kRoot = 0;

  StateSpace(const Game& game, PositionView root, Budget& budget, const CensusTuning& tuning);

  // Expands the next positions that have not been, and gives them to `take` in order, with how many
  // positions have numbers. `take` must not use this object.
  void Explore(IdList ids, absl::FunctionRef<void(const Edges&, Id numbered)> take);

  // Give `take` positions that have been explored. The second calls it from many threads at once.
  void InOrder(IdList ids, Take take);
  void InAnyOrder(IdList ids, Take take);
  // InOrder for two that share nothing, and so may have a thread each.
  void InOrder(IdList ids, Take take, Take other);
  // InAnyOrder for each level, from the last to the first. Calls `before_level` between them.
  void Backward(
      const TopologicalOrder& order, Take take, absl::FunctionRef<void()> before_level = [] {});

  // Whether stored moves hold a part of the memory that is worth having back.
  bool has_many_edges() const;
  void DropEdges() { store_.reset(); }
  // Forgets all but the root, and stores no moves from now on.
  void RestartWithoutEdges();

  Id size() const { return index_.size(); }
  PositionView operator[](Id id) const { return index_[id]; }
  const Traits& traits() const { return expander_.traits(); }
  Budget& budget() const { return expander_.budget(); }
  BulkExpander& bulk() { return bulk_; }

 private:
  int ThreadsForStored(IdList ids);
  void ReadInOrder(IdList ids, Edges& edges, Take take) const;
  size_t StoredBatchSize() const;
  std::vector<Position> PathTo(Id id);

  Expander expander_;
  BulkExpander bulk_;
  std::chrono::microseconds worth_sharing_;
  WordIndex index_;
  std::optional<EdgeStore> store_;
  struct alignas(64) Reader {
    Edges edges;
  };
  std::vector<Reader> readers_;  // One for each thread.
};

}  // namespace zermelo
