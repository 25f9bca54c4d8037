// Stretches of a sweep's cells, or of the moves of an analysis.

#pragma once

#include <cstdint>
#include <limits>
#include <vector>

namespace zermelo {

// A place between cells: after every cell whose first ranges are at these offsets from their
// starts. It ends in kMarkEnd, so that marks compare as their places do. The empty mark is before
// the first cell. For an analysis the one offset is that of a move. Marks are stored, so their
// meaning is fixed.
using Mark = std::vector<int64_t>;
inline constexpr int64_t kMarkEnd = std::numeric_limits<int64_t>::max();

// The cells between two marks. There may be none. By default it is all of them.
struct Piece {
  Mark after;
  Mark through = {kMarkEnd};

  bool operator==(const Piece&) const = default;
};

}  // namespace zermelo
