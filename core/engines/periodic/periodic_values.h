// Solves a large heap of a subtraction game from its period.
//
// Over the range in which the moves are proved to subtract fixed amounts, a heap's value follows
// from those of the few before it. So once such a window of values has come back, all the rest
// repeat.

#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "absl/functional/function_ref.h"
#include "core/base/array.h"
#include "core/engines/heaps/heap_values.h"
#include "core/game/game.h"

namespace zermelo {

// Not thread-safe.
class PeriodicValues {
 public:
  // Gives the value of a smaller position, by another engine.
  using Solve = absl::FunctionRef<int64_t(PositionView)>;

  // Values are Grundy values, or else kWin, kDraw and kLoss. `game` and `budget` must outlive it.
  PeriodicValues(const Game& game, bool are_grundy, Budget& budget)
      : game_(game), are_grundy_(are_grundy), budget_(budget), values_(budget) {}

  // Gives none unless the game is such, and the heap is large.
  std::optional<int64_t> Find(PositionView position, Solve solve);

 private:
  std::optional<int64_t> FindByWindow(PositionView position, Solve solve);
  std::optional<int64_t> FindByHeapRules(PositionView position);
  bool Covers(int64_t heap) const;
  void Begin(int64_t heap, Solve solve);
  bool ExtendTo(uint64_t index);

  const Game& game_;
  bool are_grundy_;
  Budget& budget_;
  std::optional<HeapValues> heaps_;
  bool has_looked_ = false;
  std::unique_ptr<Coordinates> coordinates_;  // Null unless a position is one number.
  int attempts_ = 0;
  bool is_beginning_ = false;
  // Value i is that of the heap first_ + i * unit_, up to the heap last_.
  int64_t first_ = 0;
  int64_t unit_ = 1;
  int64_t last_ = 0;
  std::vector<uint64_t> takes_;  // In units.
  uint64_t window_ = 0;          // 0 until it has begun.
  Array<int8_t> values_;
  uint64_t marked_ = 0;  // Where the window ends that later ones are compared with.
  uint64_t period_ = 0;  // From that window on, once it is known.
};

}  // namespace zermelo
