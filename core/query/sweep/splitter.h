#pragma once

#include "core/query/piece_execution.h"
#include "core/query/sweep/cursor.h"

namespace zermelo {

// Cuts pieces of whole families that should take about half a second, going by the latest piece to
// be solved. It cuts inside a family only once a solver has stopped inside one.
class SweepSplitter final : public PieceSplitter {
 public:
  // Both must outlive it.
  SweepSplitter(const Grid& grid, Budget& budget) : grid_(grid), budget_(budget) {}

  Mark Cut(const Piece& rest) override;
  void Learn(const PieceCost& cost) override;

 private:
  // Each takes a cursor at the piece's first cell.
  Mark AfterFamilies(Cursor& cursor, const Mark& limit) const;
  Mark AfterCells(Cursor& cursor) const;
  // How many to put in a piece, if the latest got through `done` of them.
  uint64_t Scaled(uint64_t done) const;

  const Grid& grid_;
  Budget& budget_;
  PieceCost latest_;
  bool divides_ = false;
};

}  // namespace zermelo
