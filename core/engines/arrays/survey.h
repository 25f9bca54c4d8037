// Lays an array out from a sample of play. All of it is a guess: the engines find out when a
// position does not fit, add it to the sample, and lay the array out again.

#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "core/engines/arrays/play_sample.h"
#include "core/kernels/array_kernel.h"

namespace zermelo {

class ArraySurvey {
 public:
  // Gives none unless the game's positions are points. With more `slack`, the box reaches further
  // past the sample. The sample must outlive it, unchanged.
  static std::optional<ArraySurvey> Of(const Game& rules, const PlaySample& sample, int slack,
                                       Budget& budget);

  // An order in which every move leads to a lower index. Its values have 1 byte.
  std::optional<ArrayForm> FormForFilling(bool may_end_outside) const;
  // One in which the commonest moves change the index least.
  std::optional<ArrayForm> FormForCycles() const;

  const Coordinates& coordinates() const { return *coordinates_; }
  std::unique_ptr<Coordinates> TakeCoordinates() && { return std::move(coordinates_); }

 private:
  // A bit for each axis on which a move raises the coordinate, and for each on which it lowers it.
  struct Direction {
    auto operator<=>(const Direction&) const = default;

    uint32_t rises = 0;
    uint32_t falls = 0;
  };

  struct Extent {
    double size() const { return static_cast<double>(high - low) + 1; }

    int64_t low = INT64_MAX;
    int64_t high = INT64_MIN;
    std::optional<int64_t> below, above;  // How far off its natural limits are.
  };
  using Extents = std::array<Extent, kMostAxes>;

  ArraySurvey(const PlaySample& sample, Budget& budget) : sample_(&sample), points_(budget) {}

  int64_t At(size_t place, size_t axis) const { return points_[place * box_.count + axis]; }
  std::vector<Direction> DirectionsOf(std::span<const PlaySample::Edge> edges) const;
  Box BoxAround(int slack, bool leaves_endings) const;
  Extents ExtentsOf(bool leaves_endings, bool trusts_walls) const;
  bool IsWall(size_t axis, int64_t value) const;
  Extent ExtentOf(size_t axis, bool leaves_endings) const;
  std::optional<std::vector<size_t>> Order(std::vector<Direction> left, Box& box) const;
  void ChooseLimits(ArrayForm& form) const;

  const PlaySample* sample_;
  std::unique_ptr<Coordinates> coordinates_;
  Array<int64_t> points_;  // The coordinates of each position of the sample.
  std::vector<Direction> moves_;
  Box box_;       // With no strides yet.
  Box open_box_;  // The same, if moves that end the game may leave it.
};

// Gives the box its strides and size, with the axes in this order from the outermost. Returns false
// if it would have more points than any memory has bytes.
bool SetStrides(std::span<const size_t> order, Box& box);

// Whether filling allows a move between these indexes. REQUIRES: `from` is in the box.
bool MayLead(const ArrayForm& form, uint64_t from, uint64_t to);

}  // namespace zermelo
