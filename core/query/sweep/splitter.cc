#include "core/query/sweep/splitter.h"

#include <algorithm>

#include "core/base/error.h"

namespace zermelo {
namespace {

constexpr double kPieceSeconds = 0.5;
// Cheap cells are often followed by dear ones, which must not all fall into one piece.
constexpr double kMostShare = 1.0 / 32;
constexpr double kMostInAPiece = 1e9;

}  // namespace

Mark SweepSplitter::Cut(const Piece& rest) {
  Cursor cursor(grid_, budget_);
  try {
    if (!cursor.NextAfter(rest.after)) return rest.through;
    const Mark family_end = cursor.MarkAfter(grid_.family_ranges());
    const bool is_inside = rest.after.size() > family_end.size() &&
                           std::equal(family_end.begin(), family_end.end() - 1, rest.after.begin());
    return std::min(rest.through, divides_ && is_inside ? std::min(family_end, AfterCells(cursor))
                                                        : AfterFamilies(cursor, rest.through));
  } catch (const Error& error) {
    if (error.ran_out()) throw;
    return rest.through;  // Its solver will meet the same, after the cells before it.
  }
}

void SweepSplitter::Learn(const PieceCost& cost) {
  if (cost.cells > 0) latest_ = cost;
  divides_ = divides_ || cost.divided;
}

Mark SweepSplitter::AfterFamilies(Cursor& cursor, const Mark& limit) const {
  const uint64_t wanted = Scaled(latest_.families);
  const auto least = static_cast<uint64_t>(latest_.threads);
  const double most_fraction = cursor.fraction() + kMostShare;
  for (uint64_t families = 1;; ++families) {
    Mark end = cursor.MarkAfter(grid_.family_ranges());
    if (!cursor.NextFamily() || cursor.IsPast(limit)) return limit;
    if (families >= least && (families >= wanted || cursor.fraction() >= most_fraction)) return end;
  }
}

Mark SweepSplitter::AfterCells(Cursor& cursor) const {
  uint64_t cells = Scaled(latest_.cells);
  if (grid_.parameters_recur()) cells = std::max<uint64_t>(cells, latest_.threads);
  return cursor.Skip(cells - 1) ? cursor.MarkAfter(grid_.ranges().size()) : Piece().through;
}

uint64_t SweepSplitter::Scaled(uint64_t done) const {
  if (!(latest_.seconds > 0)) return 1;
  const double fitting = static_cast<double>(done) * kPieceSeconds / latest_.seconds;
  return static_cast<uint64_t>(std::clamp(fitting, 1.0, kMostInAPiece));
}

}  // namespace zermelo
