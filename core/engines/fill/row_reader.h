// What a sweep needs to read its cells from a filled array.

#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/game/position.h"

namespace zermelo {

// What an array holds of each position, for the player to move.
enum class Measure {
  kWinner,    // kWin, kDraw or kLoss.
  kDistance,  // Win/loss games: the plies to the end under Goal::kFastest, or -1 for a draw.
  kScore,     // Scored games: Value::score.
  kGrundy,
};
inline constexpr size_t kMeasures = 4;

// The starts that are going to be asked about.
struct ExpectedStarts {
  std::vector<Position> sample;  // Those at which a field is least or greatest, and a few others.
  double count = 0;              // Roughly how many there are.
};

// Reads the values of positions that differ from one position only in some int fields. A row is
// given by a value for each of those fields, and runs on from there as the last of them rises by 1.
class RowReader {
 public:
  // The array does not know, so a solver must be asked. So it is for a position that is no
  // position.
  static constexpr int64_t kUnknown = INT64_MIN;

  virtual ~RowReader() = default;

  // Fills the array as far as the row needs, on the budget's threads. Not thread-safe.
  virtual void Prepare(std::span<const int64_t> first, size_t count) = 0;
  // Any number of threads may do this, while none is in Prepare.
  virtual void Read(std::span<const int64_t> first, std::span<int64_t> values) const = 0;
};

}  // namespace zermelo
