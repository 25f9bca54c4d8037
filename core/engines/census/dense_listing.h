#pragma once

#include <cstddef>
#include <cstdint>

#include <memory>
#include <span>
#include "core/engines/census/numbered_positions.h"
#include "core/engines/graph/list_expander.h"
#include "core/game/solver.h"

namespace zermelo {

// Lists the positions of a win/loss game whose keys have at most 32 bits, with a bit for each key
// in place of a hash table. It keeps no moves, so it leaves the values to a Solver.
class DenseListing final : public NumberedPositions {
 public:
  // Whether the game is such, and the bits take a small part of the memory.
  static bool Suits(const Game& game, const Budget& budget);

  // Throws Error, without a path, if the rules fail.
  DenseListing(const Game& game, PositionView root, Budget& budget);

  // Whether it has so many of the keys that a solver is likely to use an array.
  bool is_dense() const;
  // `solver` is for Goal::kFastest.
  void Solve(Solver& solver);

  KeyLayout layout() const override { return {1}; }

 private:
  void Expand(std::span<const std::unique_ptr<ListExpander>> expanders, size_t first,
              Array<uint64_t>& seen);
  void Read(uint32_t depth, uint64_t first, uint64_t end, PositionBatch& batch) const override;

  size_t key_bits_;
  Array<uint32_t> keys_;
  Array<int32_t> codes_;  // Once it is solved.
};

}  // namespace zermelo
